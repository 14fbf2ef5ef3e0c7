"""Batched MuJoCo scenes, registered as Gymnasium goal environments on import."""

import gymnasium

from sim_bridge.scenes import SCENES
from sim_bridge.upstream import mend_joint_type_checks

ENVIRONMENT_IDS = {"hook": "CuriousHook-v0"}
"""The Gymnasium id of each built-in scene."""

mend_joint_type_checks()
for _scene, _id in ENVIRONMENT_IDS.items():
    gymnasium.register(
        _id,
        entry_point="sim_bridge.envs:ArmEnv",
        vector_entry_point="sim_bridge.envs:ArmVectorEnv",
        max_episode_steps=SCENES[_scene].episode_steps,
        kwargs={"scene": _scene},
    )
