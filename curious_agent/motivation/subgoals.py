"""Sub-goal generators: where to aim one module so that the next becomes possible."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from curious_agent.goals.arrays import Arrays, Floats, Stateful
from curious_agent.goals.modules import Hint, WorldSpec
from curious_agent.goals.rounds import Episodes


class SubGoal(NamedTuple):
    """A goal that follows the scene: `gain @ observation + offset`."""

    gain: Floats
    """(K, D)."""
    offset: Floats
    """(K,)."""


class SubGoalGenerator(Stateful, Protocol):
    def sub_goal(self, done: list[int], following: int, rng: np.random.Generator) -> SubGoal:
        """The goal of the last module of `done`, a plan so far, when `following` comes next."""

    def observe(self, episodes: Episodes) -> None:
        """Learn from a round."""


class GivenSubGoals:
    """Follows a scene's hints."""

    def __init__(self, spec: WorldSpec, hints: Iterable[Hint]) -> None:
        picks = np.eye(spec.observation_size)
        self._sub_goals = {
            (spec.index(hint.after), spec.index(hint.module)): SubGoal(
                picks[list(hint.anchor)], np.array(hint.offset)
            )
            for hint in hints
        }

    def sub_goal(self, done: list[int], following: int, rng: np.random.Generator) -> SubGoal:
        return self._sub_goals[done[-1], following]

    def observe(self, episodes: Episodes) -> None:
        pass

    def state(self) -> Arrays:
        return {}

    def restore(self, state: Arrays) -> None:
        pass
