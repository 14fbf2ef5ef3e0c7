"""Batched MuJoCo scenes, registered as Gymnasium goal environments on import."""

from functools import partial

import gymnasium

from sim_bridge import arena
from sim_bridge.envs import GoalEnv
from sim_bridge.scenes import HOOK
from sim_bridge.upstream import mend_joint_type_checks

ENVIRONMENT_IDS = {"hook": "CuriousHook-v0", "arena": "CuriousArena-v0"}
"""The Gymnasium id of each built-in scene."""


def _register(name: str, batch: str, episode_steps: int, **arguments: str) -> None:
    gymnasium.register(
        ENVIRONMENT_IDS[name],
        entry_point=partial(GoalEnv, batch),
        vector_entry_point=batch,
        max_episode_steps=episode_steps,
        kwargs=arguments,
    )


mend_joint_type_checks()
_register("hook", "sim_bridge.arm:ArmVectorEnv", HOOK.episode_steps, scene="hook")
_register("arena", "sim_bridge.arena:ArenaVectorEnv", arena.EPISODE_STEPS)
