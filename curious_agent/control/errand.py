"""One goal, pursued in one world through its plan, until it is reached or the time is up."""

import numpy as np

from curious_agent.control.actors import no_noise
from curious_agent.control.guide import Guide
from curious_agent.control.policy import Policy
from curious_agent.goals.arrays import Floats
from curious_agent.goals.modules import distance
from curious_agent.goals.rounds import Progress

SETTLING = 5
"""Control steps for which the goal must stay met."""
PATIENCE = 5
"""Actions, each with its hold, after which a sub-goal that comes no nearer is left behind."""
HEADWAY = 0.1
"""Tolerances. Less than this is no nearer."""


class Errand:
    def __init__(
        self, policy: Policy, progress: Progress, hand_over: float, module: int, goal: Floats
    ) -> None:
        """`progress` has the learned plans. `goal` (K,) may be changed on the way."""
        self._spec, self._actor, self.module, self.goal = policy.spec, policy.actor(), module, goal
        self.plan = progress.plans[module]
        gains, offsets = progress.gains[[module]], progress.offsets[[module]]
        self._guide = Guide(self._spec, self.plan[None], gains, offsets, hand_over)
        self.steps = self._met = self._stalled = 0
        self._stage, self._nearest, self.distance = 0, np.inf, np.nan

    @property
    def reached(self) -> bool:
        return self._met >= SETTLING

    def step(self, observations: Floats) -> Floats:
        """The action (1, A) for one control step. Also sets `aims` and the two distances."""
        spec, offered = self._spec, observations[:, self._spec.coordinates]
        offered[0, self.module] = self.goal
        if met := spec.is_met(observations, np.array([self.module]), self.goal[None])[0]:
            self._guide.stages[:] = len(self.plan) - 1
        self._met = (self._met + 1) * bool(met)
        self.aims = self._guide.aims(observations, offered)
        outcomes = observations[0, spec.coordinates]
        self.distance = float(distance(outcomes[self.module], self.goal))
        self.sub_goal_distance = float(distance(outcomes[self.aims.modules[0]], self.aims.goals[0]))
        self._move_on_if_stalled()
        self.steps += 1
        return self._actor.step(observations, self.aims, no_noise)[:, : spec.action_size]

    def _move_on_if_stalled(self) -> None:
        stage = self._guide.stages[0]
        headway = HEADWAY * self._spec.tolerances[self.aims.modules[0]]
        self._stalled += 1
        if stage != self._stage or self.sub_goal_distance < self._nearest - headway:
            self._stage, self._nearest, self._stalled = stage, self.sub_goal_distance, 0
        elif self._stalled >= PATIENCE * self._spec.hold:
            self._guide.stages[:] = min(stage + 1, len(self.plan) - 1)
