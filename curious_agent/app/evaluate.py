"""Measure a stored policy."""

import os

from threadpoolctl import threadpool_limits

from curious_agent.app.worlds import make_test_world
from curious_agent.errors import CuriousError
from curious_agent.runs.evaluation import CONFIRMATION_EPISODES, success_rates
from curious_agent.runs.folder import read_policy


def evaluate(
    run: str | os.PathLike[str],
    *,
    episodes: int = CONFIRMATION_EPISODES,
    seed: int = 0,
    substep: float | None = None,
) -> dict[str, float]:
    """The success rate of each module over `episodes` noise-free episodes that training never saw.

    `substep` is the physics step in seconds, if it is to differ from the one in training.
    """
    if episodes < 1 or seed < 0:
        raise CuriousError("episodes must be at least 1, and the seed at least 0")
    policy, name, scene = read_policy(run)
    if substep is not None:
        scene = scene.model_copy(update={"substep": substep})
    world = make_test_world(name, scene, episodes, seed)
    with threadpool_limits(1):
        return success_rates(policy, world, episodes, "test")
