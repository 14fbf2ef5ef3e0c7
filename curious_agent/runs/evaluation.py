"""Success rates on noise-free, full-length episodes, which nothing learns from."""

import numpy as np

from curious_agent.control.policy import Policy
from curious_agent.runs.world import World

EVALUATION_WORLDS = 60
CONFIRMATION_EPISODES = 200
"""Episodes of each module on which a target must hold."""


def success_rates(policy: Policy, world: World, episodes: int, purpose: str) -> dict[str, float]:
    """Play `episodes` of each module, on starts and goals that are particular to `purpose`."""
    spec = policy.spec
    total = episodes * len(spec.modules)
    successes = []
    for first in range(0, total, world.count):
        modules = np.arange(first, first + world.count) % len(spec.modules)
        states = world.reset(first, purpose)
        goals = states.goals[np.arange(world.count), modules]
        for _ in range(world.spec.episode_steps):
            states = world.step(policy.actions(states.observations, modules, goals))
        successes.append(spec.is_met(states.observations, modules, goals) & ~states.failed)
    rates = np.concatenate(successes)[:total].reshape(episodes, -1).mean(axis=0)
    return dict(zip(spec.names, rates.tolist(), strict=True))
