"""From a world's name to a batch of it."""

import gymnasium

import sim_bridge
from curious_agent.errors import CuriousError, unknown
from curious_agent.runs.config import SceneSettings
from curious_agent.runs.world import World


def make_world(name: str, scene: SceneSettings, count: int, seed: int) -> World:
    if name not in sim_bridge.ENVIRONMENT_IDS:
        raise CuriousError(unknown("scene", name, sim_bridge.ENVIRONMENT_IDS))
    settings = scene.model_dump(exclude_none=True)
    settings["max_episode_steps"] = settings.pop("episode_steps", None)
    return World(gymnasium.make_vec(sim_bridge.ENVIRONMENT_IDS[name], count, **settings), seed)
