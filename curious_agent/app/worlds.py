"""From a world's name to a batch of it."""

import math

import gymnasium

import sim_bridge
from curious_agent.errors import CuriousError, unknown
from curious_agent.runs.config import SceneSettings
from curious_agent.runs.world import World

MAX_TEST_WORLDS = 250
TEST_THREADS = 2
"""Practice waits for an evaluation, so its core is free."""


def make_world(name: str, scene: SceneSettings, count: int, seed: int, threads: int = 1) -> World:
    if name not in sim_bridge.ENVIRONMENT_IDS:
        raise CuriousError(unknown("scene", name, sim_bridge.ENVIRONMENT_IDS))
    settings = scene.model_dump(include={"substep", "reward"}, exclude_none=True)
    settings |= {"max_episode_steps": scene.episode_steps, "autoreset": False, "threads": threads}
    envs = gymnasium.make_vec(sim_bridge.ENVIRONMENT_IDS[name], count, **settings)
    return World(envs, scene.hold, seed)


def make_test_world(name: str, scene: SceneSettings, episodes: int, seed: int) -> World:
    """As many worlds as play `episodes` of each module in as few even batches as will do."""
    total = episodes * len(make_world(name, scene, 1, seed).spec.modules)
    count = math.ceil(total / math.ceil(total / MAX_TEST_WORLDS))
    return make_world(name, scene, count, seed, TEST_THREADS)
