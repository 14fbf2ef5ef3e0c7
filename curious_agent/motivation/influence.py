"""Whether choosing a module makes a difference to its outcome, long before any success."""

import numpy as np

from curious_agent.goals.arrays import Floats, Memory
from curious_agent.motivation.history import History

RETENTION = 0.9
"""The weight that is left to earlier episodes after each round."""


class Influence(Memory):
    """What drifts by itself moves whatever is chosen, and what is out of reach never does."""

    def __init__(self, modules: int) -> None:
        """Each count is of the episodes for the module, then of those for another outcome."""
        super().__init__(episodes=np.zeros((2, modules)), moves=np.zeros((2, modules)))

    def observe(self, history: History) -> None:
        coordinates, chosen = history.spec.coordinates, history.episodes.modules
        own = chosen[:, None] == np.arange(len(coordinates))
        unrelated = (coordinates[chosen, None] != coordinates).any(axis=2)
        groups = np.array([own, unrelated])
        self["episodes"] = RETENTION * self["episodes"] + groups.sum(axis=1)
        self["moves"] = RETENTION * self["moves"] + (groups & history.moved).sum(axis=1)

    def strengths(self) -> Floats:
        """(N,): how much more often each outcome moves when its module is chosen, from 0 to 1.

        Both rates start with one episode that speaks against any influence.
        """
        (own, unrelated), (own_moves, unrelated_moves) = self["episodes"], self["moves"]
        return np.asarray((own_moves / (own + 1) - (unrelated_moves + 1) / (unrelated + 1)).clip(0))
