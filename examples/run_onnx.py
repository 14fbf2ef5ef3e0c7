"""Drive the hook scene with an exported policy, without torch: python run_onnx.py POLICY.onnx"""

import json
import sys
from pathlib import Path

import gymnasium
import numpy as np
import onnxruntime

EPISODES = 100

session = onnxruntime.InferenceSession(sys.argv[1])
description = json.loads(Path(f"{sys.argv[1]}.json").read_text())
for index, module in enumerate(description["modules"]):
    envs = gymnasium.make_vec("sim_bridge:CuriousHook-v0", EPISODES, module=module["name"])
    seen, info = envs.reset(seed=0)
    modules, stage, ended = np.full(EPISODES, index), np.zeros(EPISODES, np.int64), False
    while not ended:
        inputs = {"observation": seen["observation"], "goal": seen["desired_goal"]}
        action, stage = session.run(None, inputs | {"module": modules, "stage": stage})
        seen, _, _, truncated, info = envs.step(action)
        ended = bool(truncated.any())
    print(module["name"], info["is_success"].mean())
