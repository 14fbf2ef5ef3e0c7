"""Planners: which modules to go through on the way to the chosen one."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np

from curious_agent.goals.arrays import Arrays, Ints, Stateful
from curious_agent.goals.modules import Hint, WorldSpec
from curious_agent.goals.rounds import Episodes

START = -1
"""The predecessor of a module that needs none."""


class Planner(Stateful, Protocol):
    def predecessors(self) -> Ints:
        """(N,): the module that is best done just before each, or `START`."""

    def plan(self, module: int, rng: np.random.Generator) -> list[int]:
        """The modules for one episode of practice, ending in `module`."""

    def observe(self, episodes: Episodes) -> None:
        """Learn from a round."""


def chain(predecessors: Ints, module: int) -> list[int]:
    """Follow `predecessors` back from `module`, to the start or until one would repeat."""
    modules = [module]
    while (earlier := int(predecessors[modules[0]])) != START and earlier not in modules:
        modules.insert(0, earlier)
    return modules


class GivenPlanner:
    """Follows a scene's hints. With none, it goes straight for each module."""

    def __init__(self, spec: WorldSpec, hints: Iterable[Hint]) -> None:
        self._predecessors = np.full(len(spec.modules), START)
        for hint in hints:
            self._predecessors[spec.index(hint.module)] = spec.index(hint.after)

    def predecessors(self) -> Ints:
        return self._predecessors

    def plan(self, module: int, rng: np.random.Generator) -> list[int]:
        return chain(self._predecessors, module)

    def observe(self, episodes: Episodes) -> None:
        pass

    def state(self) -> Arrays:
        return {}

    def restore(self, state: Arrays) -> None:
        pass
