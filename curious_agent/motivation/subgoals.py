"""Sub-goal generators: where to aim one module so that the next becomes possible."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from curious_agent.goals.arrays import Composite, Floats, Stateful
from curious_agent.goals.modules import Hint, WorldSpec
from curious_agent.motivation.history import History


class SubGoal(NamedTuple):
    """A goal that follows the scene: `gain @ observation + offset`."""

    gain: Floats
    """(K, D)."""
    offset: Floats
    """(K,)."""
    examples: int = 0
    """Positive examples that it was learned from."""


class SubGoalGenerator(Stateful, Protocol):
    def sub_goal(self, done: list[int], following: int) -> SubGoal | None:
        """The goal of the last module of `done`, a plan so far, when `following` comes next.

        None leaves it with the goal that the world offers, which is a random one.
        """

    def observe(self, history: History) -> None:
        """Learn from a round."""


class GivenSubGoals(Composite):
    """Follows a scene's hints. With none, every sub-goal is random."""

    def __init__(self, spec: WorldSpec, hints: Iterable[Hint]) -> None:
        picks = np.eye(spec.observation_size)
        self._sub_goals = {
            (spec.index(hint.after), spec.index(hint.module)): SubGoal(
                picks[list(hint.anchor)], np.array(hint.offset)
            )
            for hint in hints
        }

    def sub_goal(self, done: list[int], following: int) -> SubGoal | None:
        return self._sub_goals.get((done[-1], following))

    def observe(self, history: History) -> None:
        pass

    @property
    def parts(self) -> dict[str, Stateful]:
        return {}
