"""Following plans, one for each world, from sub-goal to sub-goal."""

import numpy as np

from curious_agent.goals.arrays import Bools, Floats, Ints
from curious_agent.goals.modules import WorldSpec, is_met


class Guide:
    """The goal of a stage is `gains @ observation + offsets`. Shapes are as in `Tasks`."""

    def __init__(
        self, spec: WorldSpec, plans: Ints, gains: Floats, offsets: Floats, hand_over: float
    ) -> None:
        """A sub-goal is done within `hand_over` times its module's tolerance."""
        self._plans, self._gains, self._offsets = plans, gains, offsets
        self._tolerances = hand_over * spec.tolerances[plans]
        self._coordinates = spec.coordinates[plans]
        self._worlds = np.arange(len(plans))
        self.stages = np.zeros_like(self._worlds)

    def aims(self, observations: Floats, guided: Bools | bool = True) -> tuple[Ints, Floats]:
        """Hand over where a stage is done, for good. Returns each world's module and goal.

        A world that is not `guided` gets its last ones.
        """
        goals = np.einsum("wlkd,wd->wlk", self._gains, observations) + self._offsets
        outcomes = observations[self._worlds[:, None, None], self._coordinates]
        done = is_met(outcomes, goals, self._tolerances)
        for stage in range(self._plans.shape[1] - 1):
            self.stages = self.stages + ((self.stages == stage) & done[:, stage])
        chosen = self._worlds, np.where(guided, self.stages, -1)
        return self._plans[chosen], goals[chosen]
