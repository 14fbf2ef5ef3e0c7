"""Following plans, one for each world, from sub-goal to sub-goal."""

from typing import NamedTuple

import numpy as np

from curious_agent.goals.arrays import Bools, Floats, Ints
from curious_agent.goals.modules import WorldSpec, is_met


class Aims(NamedTuple):
    """What each world's next action is for."""

    modules: Ints
    """(W,)."""
    goals: Floats
    """(W, K)."""
    offered: Floats
    """(W, N, K): the world's goal for every module."""


def final_stages(plans: Ints) -> Bools:
    """(W, L): the chosen module, and its repeats."""
    return np.asarray(np.minimum.accumulate(plans[:, ::-1] == plans[:, -1:], axis=1)[:, ::-1])


class Guide:
    """A sub-goal is `gains @ observation + offsets`. Shapes are as in `Tasks`."""

    def __init__(
        self, spec: WorldSpec, plans: Ints, gains: Floats, offsets: Floats, hand_over: float
    ) -> None:
        """A sub-goal is done within `hand_over` times its module's tolerance."""
        self._plans, self._gains, self._offsets = plans, gains, offsets
        self._tolerances = hand_over * spec.tolerances[plans]
        self._coordinates = spec.coordinates[plans]
        self._worlds = np.arange(len(plans))
        self._final = final_stages(plans)
        self.stages = np.zeros_like(self._worlds)

    def aims(self, observations: Floats, offered: Floats, guided: Bools | bool = True) -> Aims:
        """Hand over where a stage is done, for good. The final stage has the offered goal.

        A world that is not `guided` aims at that one.
        """
        goals = np.einsum("wlkd,wd->wlk", self._gains, observations) + self._offsets
        final_goals = offered[self._worlds, self._plans[:, -1], None]
        goals = np.where(self._final[..., None], final_goals, goals)
        outcomes = observations[self._worlds[:, None, None], self._coordinates]
        done = is_met(outcomes, goals, self._tolerances)
        for stage in range(self._plans.shape[1] - 1):
            self.stages = self.stages + ((self.stages == stage) & done[:, stage])
        chosen = self._worlds, np.where(guided, self.stages, -1)
        return Aims(self._plans[chosen], goals[chosen], offered)
