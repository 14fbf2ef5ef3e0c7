"""The default sub-goal generator: a relation between two outcomes, fitted in closed form."""

import numpy as np

from curious_agent.goals.arrays import Composite, Floats, Stateful, first_true
from curious_agent.goals.modules import WorldSpec
from curious_agent.goals.ring import Ring
from curious_agent.motivation.history import History
from curious_agent.motivation.subgoals import SubGoal

WINDOW = 64
"""Positive examples that are remembered for each module."""
MIN_EXAMPLES = 8
"""With fewer, an anchor other than the following module could fit by chance."""


class AnchoredSubGoals(Composite):
    """A sub-goal is some module's outcome, the anchor, plus the offset seen in positive examples.

    Examples are kept per module, not per pair, and a relation is fitted only for the pairs that
    the planner asks about. With no example, the guess is that things act on what they touch.
    """

    def __init__(self, spec: WorldSpec) -> None:
        self._spec, modules = spec, len(spec.modules)
        self._examples = [
            Ring(WINDOW, outcomes=(np.float32, spec.coordinates.shape), earlier=(bool, (modules,)))
            for _ in range(modules)
        ]
        """`earlier` marks the modules whose outcome may have brought the example about."""

    def sub_goal(self, done: list[int], following: int) -> SubGoal:
        examples = self._examples[following]
        outcomes = examples["outcomes"][examples["earlier"][:, done[-1]]]
        guess = following, np.zeros(self._spec.goal_size)
        anchor, offset = fit_anchor(outcomes, done, following) if len(outcomes) else guess
        gain = np.zeros((self._spec.goal_size, self._spec.observation_size))
        gain[np.arange(len(gain)), self._spec.coordinates[anchor]] = 1
        return SubGoal(gain, offset, len(outcomes))

    def observe(self, history: History) -> None:
        """Positives are a moving module's first surprise, and hand-overs that led to success."""
        outcomes = history.episodes.observations[..., self._spec.coordinates]
        onsets, steps = history.onsets, history.surprising.shape[1]
        moved = onsets[:, None] <= np.arange(1, steps + 1)[:, None]
        times = first_true(history.surprising & moved, axis=1) + 1
        for world, module in np.argwhere(times <= steps):
            time = times[world, module]
            earlier = onsets[world] <= onsets[world, module]
            self._examples[module].add(outcomes=[outcomes[world, time]], earlier=[earlier])
        for leg in history.legs():
            if leg.before is not None and leg.end is not None and leg.start > 0:
                earlier = np.arange(len(self._examples)) == leg.before
                example = outcomes[leg.world, leg.start]
                self._examples[leg.module].add(outcomes=[example], earlier=[earlier])

    @property
    def parts(self) -> dict[str, Stateful]:
        return {f"examples{module}": ring for module, ring in enumerate(self._examples)}


def fit_anchor(outcomes: Floats, done: list[int], following: int) -> tuple[int, Floats]:
    """The module from which `done[-1]` kept the steadiest offset in `outcomes` (B, N, K).

    Medians shrug off wrong examples. What is `done` moves along, and so cannot be an anchor.
    """
    differences = outcomes[:, done[-1], None] - outcomes
    offsets = np.median(differences, axis=0)
    spreads = np.median(np.linalg.norm(differences - offsets, axis=2), axis=0)
    own = spreads[following]
    spreads[done] = np.inf
    clearly_better = len(outcomes) >= MIN_EXAMPLES and spreads.min() < own / 2
    anchor = int(spreads.argmin()) if clearly_better else following
    return anchor, offsets[anchor]
