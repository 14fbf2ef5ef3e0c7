"""A world small enough to work out by hand: two points in a plane."""

import numpy as np

from curious_agent.goals.modules import Module, WorldSpec
from curious_agent.goals.rounds import Episodes, States

SPEC = WorldSpec(
    modules=(Module("hand", (0, 1), 0.1), Module("puck", (2, 3), 0.2)),
    observation_size=4,
    action_size=2,
    episode_steps=5,
)


def states(observations, goals, step=0, failed=(), round=0):
    count = len(observations)
    no, failed = np.zeros(count, bool), np.isin(np.arange(count), failed)
    return States(round, step, observations, goals, np.full(count, step), no, no, failed)


def episodes(observations, **fields):
    """`Episodes` of `SPEC`, with zeros for whatever is not given."""
    count = len(observations)
    defaults = {
        "round": 0,
        "steps": 5 * count,
        "actions": np.zeros((count, 5, 2), np.float32),
        "goals": np.zeros((count, 6, 2, 2), np.float32),
        "plans": np.zeros((count, 1), int),
        "stages": np.zeros((count, 5), int),
        "pursued": np.zeros((count, 5), int),
        "aims": np.zeros((count, 5, 2), np.float32),
        "lengths": np.full(count, 5),
        **{name: np.zeros(count, bool) for name in ("self_evaluation", "succeeded", "lost")},
    }
    return Episodes(observations=np.asarray(observations, np.float32), **defaults | fields)
