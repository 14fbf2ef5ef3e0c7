"""Batched MuJoCo scenes, registered as Gymnasium goal environments on import."""

from functools import partial
from pathlib import Path

import gymnasium

from sim_bridge import arena
from sim_bridge.envs import GoalEnv
from sim_bridge.scene_file import BUILT_IN, read_scene
from sim_bridge.upstream import mend_joint_type_checks


def register_scene(id: str, file: str | Path) -> None:
    """Let `gymnasium.make(id)` and `make_vec(id)` build the scene in `file`."""
    scene = read_scene(file)
    _register(id, "sim_bridge.arm:ArmVectorEnv", scene.episode_steps, scene=scene)


def _register(id: str, batch: str, episode_steps: int, **arguments: object) -> None:
    gymnasium.register(
        id,
        entry_point=partial(GoalEnv, batch),
        vector_entry_point=batch,
        max_episode_steps=episode_steps,
        kwargs=arguments,
    )


mend_joint_type_checks()
_register("CuriousArena-v0", "sim_bridge.arena:ArenaVectorEnv", arena.EPISODE_STEPS)
for _name, _file in BUILT_IN.items():
    register_scene(f"Curious{_name.title()}-v0", _file)
