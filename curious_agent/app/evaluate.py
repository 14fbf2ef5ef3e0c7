"""Measure a stored policy."""

import os

import numpy as np
from threadpoolctl import threadpool_limits

from curious_agent.app.worlds import as_trained, describe, make_test_world
from curious_agent.control.policy import Policy, Pursuit
from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Floats, Ints
from curious_agent.goals.modules import is_met
from curious_agent.runs.config import kind_of, resolve
from curious_agent.runs.evaluation import CONFIRMATION_EPISODES, success_rates
from curious_agent.runs.folder import command_of, read_policy, read_policy_file
from curious_agent.runs.storage import Stored
from curious_agent.runs.world import Blueprint, World
from curious_agent.settings import Values

SCORED_EPISODES = 32


def usual_episodes(policy: Stored) -> int:
    return SCORED_EPISODES if command_of(policy) == "explore" else CONFIRMATION_EPISODES


def evaluate(
    run: str | os.PathLike[str],
    *,
    episodes: int | None = None,
    seed: int = 0,
    substep: float | None = None,
    env: str | None = None,
) -> dict[str, float]:
    """The success rate of each module over `episodes` noise-free episodes that training never saw.

    `substep` is the physics step in seconds, if it is to differ from the one in training. With
    `env`, a Gymnasium id, the only rate is that of this environment's goal. Of a run of `explore`,
    it gives the mean `score` instead.
    """
    if (episodes is not None and episodes < 1) or seed < 0:
        raise CuriousError("episodes must be at least 1, and the seed at least 0")
    stored = read_policy_file(run)
    episodes = episodes or usual_episodes(stored)
    if command_of(stored) == "explore":
        from curious_agent.app.explore import mean_score  # It needs torch.

        if env or substep:
            raise CuriousError("a run of `explore` is tested in its own environment, as it is")
        return {"score": mean_score(stored, episodes, seed)}
    policy, blueprint, _ = trained = read_policy(run)
    if substep is not None:
        if env or policy.spec.foreign:
            raise CuriousError("a Gymnasium environment has its own physics; leave the substep out")
        blueprint.scene = blueprint.scene.model_copy(update={"substep": substep})
    with threadpool_limits(1):
        if env is not None:
            return _transferred(policy, env, episodes, seed)
        world = as_trained(make_test_world(blueprint, episodes, seed), trained)
        return success_rates(policy.pursuit, world, episodes, "test")


def _transferred(policy: Policy, id: str, episodes: int, seed: int) -> dict[str, float]:
    """On another environment with the same observation and actions."""
    if kind_of(id) != "foreign":
        raise CuriousError(f"{id!r} is no Gymnasium id, as FetchPickAndPlace-v4 is")
    config, spec = resolve({"world": id, "scene": {"hold": policy.spec.hold}}), policy.spec
    alone: Values = describe(config) | {"modules": {}}
    world = make_test_world(
        Blueprint(world=id, scene=config.scene, description=alone), episodes, seed
    )
    module = _matching_module(policy, world, id)

    def pursuit(modules: Ints) -> Pursuit:
        act = policy.pursuit(np.full(len(modules), module))

        def adapted(observations: Floats, goals: Floats) -> Floats:
            observations = observations[:, : spec.observation_size]
            offered = observations[:, spec.coordinates]
            offered[:, module, : goals.shape[2]] = goals[:, 0]
            return act(observations, offered)

        return adapted

    (rate,) = success_rates(pursuit, world, episodes, "test").values()
    return {spec.names[module]: rate}


def _matching_module(policy: Policy, world: World, id: str) -> int:
    """The policy's module whose outcome is the environment's `achieved_goal`."""
    ours, theirs = policy.spec, world.spec
    raw_size = theirs.observation_size - theirs.goal_size - 1
    sizes = (
        ours.modules[0].coordinates[0] if ours.foreign else ours.observation_size,
        ours.action_size,
    )
    if sizes != (raw_size, theirs.action_size):
        raise CuriousError(
            f"this policy has {sizes[0]} numbers in an observation and {sizes[1]} in an action,"
            f" and {id} has {raw_size} and {theirs.action_size}"
        )
    start = world.reset(0).observations
    for index, module in enumerate(ours.modules):
        if len(module.coordinates) == theirs.goal_size and not module.clearance:
            outcomes = start[:, module.coordinates]
            if is_met(outcomes, start[:, theirs.coordinates[0]], 1e-6).all():
                return index
    raise CuriousError(
        f"none of this policy's modules has the achieved_goal of {id} as its outcome"
    )
