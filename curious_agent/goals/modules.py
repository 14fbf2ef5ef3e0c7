"""Modules, the kinds of goal that a world offers, and their sparse reward."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from curious_agent.errors import CuriousError, unknown
from curious_agent.goals.arrays import Bools, Floats, Ints, first_true

MOVED = 0.1
"""An outcome has moved once it is this share of its tolerance from its start."""
BEYOND_NOISE = 7
"""Standard deviations. Two readings of a still point hardly ever lie this far apart."""

Judge = Callable[[Floats, Ints, Floats], Bools]
"""Like `WorldSpec.is_met`."""


def distance(points: Floats, others: Floats) -> Floats:
    """Euclidean, along the last axis."""
    way = points - others
    return np.asarray(np.sqrt(np.add.reduce(way * way, axis=-1)))  # `norm` has more overhead.


def is_met(outcome: Floats, goal: Floats, tolerance: float | Floats) -> Bools:
    """Whether each outcome (..., K) lies within `tolerance` of its goal."""
    return np.asarray(distance(outcome, goal) <= tolerance)


def sparse_reward(met: Bools) -> Floats:
    """0 where the goal is met, else -1."""
    return met.astype(np.float32) - 1


def dense_reward(distances: Floats, met: Bools, succeeded: Bools) -> Floats:
    """The arena's reward in Control What You Can."""
    return np.asarray(-0.3 * distances + 10 * met + 100 * succeeded, dtype=np.float32)


@dataclass(frozen=True)
class Module:
    """One kind of goal: bring some coordinates of the observation, the outcome, to a point."""

    name: str
    coordinates: tuple[int, ...]
    tolerance: float
    """Euclidean distance within which a goal is met, in the coordinates' unit."""
    noise: float = 0.0
    """Standard deviation of a reading of each coordinate."""
    hand: tuple[int, ...] = ()
    """The coordinates of a point that must also be `clearance` or more from the goal."""
    clearance: float = 0.0


@dataclass(frozen=True)
class WorldSpec:
    """All that an agent is told about a world. Actions lie in [-1, 1].

    Where modules differ in size, the observation ends in a 0, which pads the smaller outcomes.
    """

    modules: tuple[Module, ...]
    observation_size: int
    action_size: int
    episode_steps: int
    """Actions in an episode, at most."""
    hold: int = 1
    """Control steps for which each action is held."""
    ends_on_success: bool = False
    """Meeting the goal at any time is a success. Otherwise only the last step is judged."""
    dense: bool = False
    """The reward is `dense_reward`, not `sparse_reward`."""
    bounds: tuple[tuple[float, float], ...] = ()
    """Only of a foreign world: what -1 and 1 stand for in each action. It judges module 0."""

    @property
    def names(self) -> list[str]:
        return [module.name for module in self.modules]

    @property
    def foreign(self) -> bool:
        """It is someone else's Gymnasium goal environment, and no scene of ours."""
        return bool(self.bounds)

    @cached_property
    def goal_size(self) -> int:
        return max(len(module.coordinates) for module in self.modules)

    @cached_property
    def coordinates(self) -> Ints:
        """Where each module's outcome is in the observation, (N, K)."""
        padding = (self.observation_size - 1,) * self.goal_size
        return np.array([(m.coordinates + padding)[: self.goal_size] for m in self.modules])

    @cached_property
    def tolerances(self) -> Floats:
        return np.array([module.tolerance for module in self.modules])

    def index(self, name: str) -> int:
        if name not in self.names:
            raise CuriousError(unknown("module", name, self.names))
        return self.names.index(name)

    def outcome(self, observation: Floats, module: Ints) -> Floats:
        """The outcome (..., K) of one module (...) in each observation (..., D)."""
        return np.take_along_axis(observation, self.coordinates[module], axis=-1)

    def is_met(self, observation: Floats, module: Ints, goal: Floats) -> Bools:
        """Whether each observation (..., D) meets its module's (...) goal (..., K)."""
        met = is_met(self.outcome(observation, module), goal, self.tolerances[module])
        for index, each in enumerate(self.modules):
            if each.clearance:
                met &= (module != index) | (
                    distance(observation[..., each.hand], goal) >= each.clearance
                )
        return met

    def reward(self, outcomes: Floats, goals: Floats, met: Bools, succeeded: Bools) -> Floats:
        if self.dense:
            return dense_reward(distance(outcomes, goals), met, succeeded)
        return sparse_reward(met)

    def onsets(self, observations: Floats) -> Ints:
        """(W, N): the first of (W, T + 1, D) where each outcome has left its start, or T + 1."""
        outcomes = observations[..., self.coordinates]
        still = np.array([max(MOVED * m.tolerance, BEYOND_NOISE * m.noise) for m in self.modules])
        return first_true(~is_met(outcomes, outcomes[:, :1], still), axis=1)

    def as_one_module(self) -> "WorldSpec":
        """The same world with a single goal, made of those of all modules."""
        coordinates = tuple(self.coordinates.ravel().tolist())
        return replace(self, modules=(Module("all", coordinates, float(self.tolerances.max())),))


@dataclass(frozen=True)
class Hint:
    """A scene's knowledge that `module` is easier after `after`. Only the oracle is told."""

    module: str
    after: str
    anchor: tuple[int, ...]
    """Coordinates of the observation that the sub-goal of `after` follows."""
    offset: tuple[float, ...]
    """The sub-goal, relative to the anchor."""
