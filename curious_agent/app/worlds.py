"""From a world's name to its description, and from that to a batch of it."""

import math
from typing import Any

from curious_agent.errors import CuriousError, unknown
from curious_agent.foreign.batch import ForeignBatch
from curious_agent.foreign.env import ForeignEnv
from curious_agent.foreign.survey import Survey, survey
from curious_agent.runs.config import Config, is_scene_file, kind_of
from curious_agent.runs.folder import Trained
from curious_agent.runs.world import Blueprint, World
from curious_agent.settings import Values
from sim_bridge.arena import ArenaVectorEnv
from sim_bridge.arm import ArmVectorEnv
from sim_bridge.scene import Scene
from sim_bridge.scene_file import BUILT_IN, read_scene

MAX_TEST_WORLDS = {"arm": 250, "arena": 250, "foreign": 20}
TEST_THREADS = 2
"""Practice waits for an evaluation, so its core is free."""


def describe(config: Config) -> Values:
    """Read the scene's file, or survey the foreign environment."""
    name, kind = config.world, kind_of(config.world)
    if kind == "foreign":
        env = ForeignEnv(name, config.scene.arguments, config.scene.episode_steps)
        return survey(env, config.modules).model_dump(mode="json")
    if kind == "arena":
        return {}
    if not (name in BUILT_IN or is_scene_file(name)):
        raise CuriousError(
            f"{unknown('scene', name, [*BUILT_IN, 'arena'])}, a .yaml file or a Gymnasium id"
        )
    return read_scene(name).model_dump(mode="json", exclude_none=True)


def arm_scene(blueprint: Blueprint, purpose: str) -> Scene:
    """With the run's own distractors. `purpose` is for the error if the world is no such scene."""
    if kind_of(blueprint.world) != "arm":
        raise CuriousError(f"to {purpose}, a run must be of an arm scene, not of {blueprint.world}")
    return Scene.checked(blueprint.description).changed(blueprint.scene.distractors, None)


def observation_labels(blueprint: Blueprint, size: int) -> list[str]:
    """What each coordinate is. Only on the arm do they have names."""
    if kind_of(blueprint.world) == "arm":
        return arm_scene(blueprint, "name its observation").layout.labels
    return [str(index) for index in range(size)]


def make_world(blueprint: Blueprint, count: int, seed: int, threads: int = 1) -> World:
    name, scene, description = blueprint.world, blueprint.scene, blueprint.description
    settings = scene.model_dump(exclude={"episode_steps", "hold"}, exclude_defaults=True)
    settings |= {"max_episode_steps": scene.episode_steps, "autoreset": False, "threads": threads}
    envs: Any
    match kind_of(name):
        case "foreign":
            envs = ForeignBatch(name, scene.arguments, Survey(**description), count)
        case "arena":
            envs = ArenaVectorEnv(count, **settings)
        case "arm":
            envs = ArmVectorEnv(Scene.checked(description), count, **settings)
    return World(envs, scene.hold, seed)


def make_test_world(blueprint: Blueprint, episodes: int, seed: int) -> World:
    """As many worlds as play `episodes` of each module in as few even batches as will do."""
    total = episodes * len(make_world(blueprint, 1, seed).spec.modules)
    count = math.ceil(total / math.ceil(total / MAX_TEST_WORLDS[kind_of(blueprint.world)]))
    return make_world(blueprint, count, seed, TEST_THREADS)


def as_trained(world: World, trained: Trained) -> World:
    """`world`, as it was when the policy was stored."""
    if world.spec != trained.policy.spec:
        raise CuriousError(
            f"{trained.blueprint.world} has changed its spaces since this was trained"
        )
    world.trained_steps = trained.steps
    return world
