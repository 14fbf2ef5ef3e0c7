"""Give an environment one more kind of goal to practise: python own_module.py [STEPS]"""

import sys

import curious_agent

# FetchPush's observation begins with the gripper's position. Its own goal is the puck's.
gripper = {"slice": [0, 3], "tolerance": 0.05, "low": [1.2, 0.6, 0.42], "high": [1.5, 0.9, 0.6]}

steps = int(sys.argv[1]) if sys.argv[1:] else 50_000
config = {"modules": {"gripper": gripper}}
print(curious_agent.train("FetchPush-v4", config=config, steps=steps).success)
