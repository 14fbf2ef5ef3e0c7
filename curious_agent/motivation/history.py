"""What happened in a round, in the terms that the selector, planner and generator learn from."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from curious_agent.goals.arrays import Bools, Ints, first_true
from curious_agent.goals.modules import WorldSpec
from curious_agent.goals.rounds import Episodes, route


class Leg(NamedTuple):
    """A stage of a plan that an episode got to. Times are indices of its observations."""

    world: int
    module: int
    before: int | None
    """The module of the stage before."""
    start: int
    end: int | None
    """When it was solved, if it was."""


@dataclass(frozen=True)
class History:
    spec: WorldSpec
    episodes: Episodes
    surprising: Bools
    """(W, T, N): the step from observation t to t + 1 was a surprise for this module."""

    @cached_property
    def met(self) -> Bools:
        """(W, T + 1): the chosen module's goal is met."""
        episodes, modules = self.episodes, self.episodes.modules
        goals = episodes.goals[np.arange(len(modules)), :, modules]
        return self.spec.is_met(episodes.observations, modules[:, None], goals)

    @cached_property
    def successes(self) -> Bools:
        met = self.met.any(axis=1) if self.spec.ends_on_success else self.met[:, -1]
        judged_by_world = (self.episodes.modules == 0) & self.spec.foreign
        return np.where(judged_by_world, self.episodes.succeeded, met)

    @cached_property
    def onsets(self) -> Ints:
        """(W, N): when each outcome first moved, or T + 1."""
        return self.spec.onsets(self.episodes.observations)

    @cached_property
    def moved(self) -> Bools:
        """(W, N): each outcome left its start."""
        return np.asarray(self.onsets <= self.episodes.stages.shape[1])

    def legs(self) -> Iterator[Leg]:
        for world, (plan, stages) in enumerate(
            zip(self.episodes.plans, self.episodes.stages, strict=True)
        ):
            modules = route(plan)
            starts = first_true(stages >= np.arange(len(modules))[:, None]).tolist()
            ends = [start if start < len(stages) else None for start in starts[1:]]
            # A foreign world may report a success that is not `met`. That counts as at the end.
            solved = int(first_true(self.met[world, :-1])) if self.successes[world] else None
            ends.append(None if solved is None else max(solved, starts[-1]))
            for stage, (module, start, end) in enumerate(zip(modules, starts, ends, strict=True)):
                if start < len(stages):
                    yield Leg(world, module, modules[stage - 1] if stage else None, start, end)
