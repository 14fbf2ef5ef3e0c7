"""The task graph of Control What You Can: how soon a module is solved after another."""

from itertools import pairwise

import numpy as np

from curious_agent.goals.arrays import Composite, Floats, Memory, Stateful
from curious_agent.goals.rounds import route
from curious_agent.motivation.history import History
from curious_agent.motivation.interest import aged, fading

WINDOW = 100
"""Attempts of an edge that are remembered."""
MAX_LENGTH = 10
SURPRISE_WEIGHT = 1e-3
"""Small, but all there is to go by until something has succeeded."""
FLOOR = 1e-4


class TimingPlanner(Composite):
    def __init__(self, modules: int, exploration: float) -> None:
        self._exploration = exploration
        self._memory = Memory(
            times=np.ones((modules, modules, WINDOW)),  # As shares of an episode; 1 is failure.
            attempts=np.ones((modules, modules), dtype=int),  # Each edge starts with one failure.
            ages=np.full((modules, modules), 100),
        )

    def graph(self) -> Floats:
        memory = self._memory
        kept = np.arange(WINDOW) < memory["attempts"][..., None]
        values = 1 - memory["times"].mean(axis=2, where=kept)
        values += SURPRISE_WEIGHT * fading(memory["ages"]) + FLOOR
        return np.asarray(values / values.sum(axis=1, keepdims=True))

    def plan(self, module: int, rng: np.random.Generator) -> list[int]:
        """Backwards and ε-greedy, to the start, a repeated edge or the longest plan.

        Ties go to the first module, as in the authors' code, so their order matters here.
        """
        graph, modules = self.graph(), [module]
        while len(modules) < MAX_LENGTH:
            row = graph[modules[0]]
            exploring = rng.random() < self._exploration
            earlier = int(rng.choice(len(row), p=row) if exploring else row.argmax())
            if earlier == modules[0] or (earlier, modules[0]) in pairwise(modules):
                break
            modules.insert(0, earlier)
        return modules

    def observe(self, history: History, competence: Floats) -> None:
        memory, episodes = self._memory, history.episodes
        for leg in history.legs():
            if leg.before is None and len(route(episodes.plans[leg.world])) > 1:
                continue  # Only plans of one module tell how well it does alone.
            edge = leg.module, leg.module if leg.before is None else leg.before
            time = 1 if leg.end is None else leg.end / episodes.stages.shape[1]
            memory["times"][edge][memory["attempts"][edge] % WINDOW] = time
            memory["attempts"][edge] += 1
        running = episodes.pursued[..., None] == np.arange(len(competence))
        surprised_during = (history.surprising[..., None] & running[:, :, None]).any(axis=1)
        memory["ages"] = aged(memory["ages"], surprised_during)

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"memory": self._memory}
