"""Success rates on noise-free, full-length episodes, which nothing learns from."""

from collections.abc import Callable

import numpy as np

from curious_agent.control.policy import Pursuit
from curious_agent.goals.arrays import Ints
from curious_agent.runs.world import World

CONFIRMATION_EPISODES = 200
"""Episodes of each module on which a target must hold."""


def success_rates(
    pursuit: Callable[[Ints], Pursuit], world: World, episodes: int, purpose: str
) -> dict[str, float]:
    """Play `episodes` of each module, on starts and goals that are particular to `purpose`."""
    names = world.spec.names
    total = episodes * len(names)
    successes = []
    for first in range(0, total, world.count):
        modules = np.arange(first, first + world.count) % len(names)
        states = world.reset(first, purpose, judged=modules)
        act = pursuit(modules)
        while not world.ended.all():
            states = world.step(act(states.observations, states.goals))
        successes.append(states.succeeded)
    rates = np.concatenate(successes)[:total].reshape(episodes, -1).mean(axis=0)
    return dict(zip(names, rates.tolist(), strict=True))
