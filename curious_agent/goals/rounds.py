"""What the four parts tell each other in a round: one episode in each world of the batch.

Each class is also a ROS message with the same fields.
"""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from curious_agent.goals.arrays import Arrays, Bools, Floats, Ints


def random_stream(seed: int, purpose: str, round: int) -> np.random.Generator:
    """The random numbers of one part in one round.

    They depend on nothing else, so a checkpoint's round number is its whole random state, and
    neither a restart nor the way that the parts are wired can change what is learned.
    """
    return np.random.default_rng([seed, zlib.crc32(purpose.encode()), round])


def route(plan: Ints) -> list[int]:
    """A row of `plans`, without the repeats that fill it."""
    return [int(module) for module, _ in groupby(plan)]


@dataclass(frozen=True)
class States:
    """From the world, at every step."""

    round: int
    step: int
    observations: Floats
    """(W, D)."""
    goals: Floats
    """(W, N, K): the goal that each module is offered now."""
    elapsed: Ints
    """(W,): control steps played. A world whose episode has ended early stands still."""
    succeeded: Bools
    """(W,): the world's own verdict on the goal that it judges."""
    lost: Bools
    """(W,): the world has ended the episode for good, and not by a success."""
    failed: Bools
    """(W,): the world has broken down in this episode, which is therefore void."""


@dataclass(frozen=True)
class Commands:
    """From the policy, in answer to the states of `round` and `step`."""

    round: int
    step: int
    actions: Floats
    """(W, A)."""


@dataclass(frozen=True)
class Tasks:
    """From the selector, at the start of a round. L is the length of the longest plan."""

    round: int
    plans: Ints
    """(W, L): the modules to go through. The chosen one is last, and repeats to fill the row."""
    goals: Floats
    """(W, L, K): the goal of each stage, as of the first state. The last is the world's."""
    gains: Floats
    """(W, L, K, D): each sub-goal moves by its gain times the change in the observation."""
    self_evaluation: Bools
    """(W,): played without noise, to measure competence."""

    def moved(self, change: Floats) -> "Tasks":
        """As of observations that differ from the first state's by `change` (W, D)."""
        return replace(self, goals=self.goals + np.einsum("wlkd,wd->wlk", self.gains, change))

    @property
    def modules(self) -> Ints:
        return self.plans[:, -1]


@dataclass(frozen=True)
class Episodes:
    """From the policy, at the end of a round. W counts only the worlds that did not fail."""

    round: int
    steps: int
    """Control steps played in the round, by all worlds."""
    observations: Floats
    """(W, T + 1, D)."""
    actions: Floats
    """(W, T, A)."""
    goals: Floats
    """(W, T + 1, N, K): the goal that the world offered each module."""
    plans: Ints
    """(W, L), as in `Tasks`."""
    stages: Ints
    """(W, T): how far each plan had got when each action was taken."""
    pursued: Ints
    """(W, T): the module that each action was for."""
    aims: Floats
    """(W, T, K): the goal that each action was for."""
    self_evaluation: Bools
    """(W,)."""
    lengths: Ints
    """(W,): actions taken. An episode that ended early is padded with its last observation."""
    succeeded: Bools
    """(W,), as in the last `States`."""
    lost: Bools
    """(W,), likewise."""
    diverged: int = 0
    """Worlds that failed, and are left out."""

    def joined(self, others: Iterable["Episodes"]) -> "Episodes":
        """With those of `others` after its own, all in its own round."""
        batches = [vars(each).copy() for each in (self, *others)]
        longest = max(batch["plans"].shape[1] for batch in batches)
        for batch in batches:
            padding = (0, 0), (0, longest - batch["plans"].shape[1])
            batch["plans"] = np.pad(batch["plans"], padding, mode="edge")
        columns = {name: [batch[name] for batch in batches] for name in batches[0]}
        fields: dict[str, Any] = {
            name: np.concatenate(parts) if np.ndim(parts[0]) else sum(parts)
            for name, parts in columns.items()
        }
        return replace(Episodes(**fields), round=self.round)

    @property
    def played(self) -> Bools:
        """(W, T): the steps that are no padding."""
        return np.asarray(np.arange(self.pursued.shape[1]) < self.lengths[:, None])

    @property
    def seen(self) -> Floats:
        """(B, D): the observations that are no padding."""
        return self.observations[np.arange(self.observations.shape[1]) <= self.lengths[:, None]]

    @property
    def modules(self) -> Ints:
        return self.plans[:, -1]


@dataclass(frozen=True)
class Progress:
    """From the selector, once it has seen the episodes of `round`."""

    round: int
    competence: Floats
    """(N,): recent success."""
    progress: Floats
    """(N,): absolute learning progress."""
    odds: Floats
    """(N,): the probability of each module, in acting and in replay."""
    setbacks: Bools
    """(N,): competence has collapsed, so what was learned of the module may no longer hold."""
    practised: Ints
    """(N,): how often each module has been chosen, self-evaluations aside."""
    surprises: Ints
    """(N,): the episodes so far with a surprise for each module."""
    graph: Floats
    """(N, N): how strongly the row's module calls for the column's first. Its own means none."""
    plans: Ints
    """(N, L): the best plan for each module, as in `Tasks`."""
    gains: Floats
    """(N, L, K, D): with `offsets`, the sub-goals of those plans: gain @ observation + offset."""
    offsets: Floats
    """(N, L, K)."""
    examples: Ints
    """(N,): the positive examples behind the sub-goal that comes just before each module."""
    curiosity: Floats
    """(W, T): an intrinsic reward for each step of the round. Zero for most agents."""
    state: Arrays
    """All of the selector's memory, for the checkpoint."""


@dataclass(frozen=True)
class Weights:
    """From the learner: the policy that is to play `round`."""

    round: int
    arrays: Arrays
