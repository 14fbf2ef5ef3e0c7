"""Success rates on noise-free, full-length episodes, which nothing learns from."""

from collections.abc import Callable

import numpy as np

from curious_agent.control.policy import Pursuit
from curious_agent.goals.arrays import Bools, Floats, Ints
from curious_agent.runs.world import World

CONFIRMATION_EPISODES = 200
"""Episodes of each module on which a target must hold."""


def attempts(
    pursuit: Callable[[Ints], Pursuit], world: World, episodes: int, purpose: str
) -> tuple[Floats, Bools]:
    """Play `episodes` of each module, on starts and goals that are particular to `purpose`.

    Returns the goals (episodes, N, K), and which were reached.
    """
    count = len(world.spec.modules)
    total, goals, successes = episodes * count, [], []
    for first in range(0, total, world.count):
        modules = np.arange(first, first + world.count) % count
        states = world.reset(first, purpose, judged=modules)
        goals.append(states.goals[np.arange(world.count), modules])
        act = pursuit(modules)
        while not world.ended.all():
            states = world.step(act(states.observations, states.goals))
        successes.append(states.succeeded)
    reached = np.concatenate(successes)[:total].reshape(episodes, count)
    return np.concatenate(goals)[:total].reshape(episodes, count, -1), reached


def success_rates(
    pursuit: Callable[[Ints], Pursuit], world: World, episodes: int, purpose: str
) -> dict[str, float]:
    rates = attempts(pursuit, world, episodes, purpose)[1].mean(axis=0)
    return dict(zip(world.spec.names, rates.tolist(), strict=True))
