"""Planners: which modules to go through on the way to the chosen one."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np

from curious_agent.goals.arrays import Composite, Floats, Stateful
from curious_agent.goals.modules import Hint, WorldSpec
from curious_agent.motivation.history import History


class Planner(Stateful, Protocol):
    def graph(self) -> Floats:
        """(N, N): how strongly the row's module calls for the column's just before it.

        A module's own column stands for needing none.
        """

    def plan(self, module: int, rng: np.random.Generator) -> list[int]:
        """The modules for one episode of practice, ending in `module`."""

    def observe(self, history: History, competence: Floats) -> None:
        """Learn from a round."""


def best_plan(graph: Floats, module: int) -> list[int]:
    """Follow the strongest edges back from `module`, until one needs none or would repeat."""
    modules = [module]
    while True:
        row = graph[modules[0]]
        earlier = int(row.argmax())
        if earlier in modules or row[earlier] == row[modules[0]]:
            return modules
        modules.insert(0, earlier)


class GivenPlanner(Composite):
    """Follows a scene's hints. With none, it goes straight for each module."""

    def __init__(self, spec: WorldSpec, hints: Iterable[Hint]) -> None:
        alone = np.eye(len(spec.modules))
        self._graph = alone.copy()
        for hint in hints:
            self._graph[spec.index(hint.module)] = alone[spec.index(hint.after)]

    def graph(self) -> Floats:
        return self._graph

    def plan(self, module: int, rng: np.random.Generator) -> list[int]:
        return best_plan(self._graph, module)

    def observe(self, history: History, competence: Floats) -> None:
        pass

    @property
    def parts(self) -> dict[str, Stateful]:
        return {}
