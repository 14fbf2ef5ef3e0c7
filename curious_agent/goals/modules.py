"""Modules, the kinds of goal that a world offers, and their sparse reward."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from curious_agent.errors import CuriousError, unknown
from curious_agent.goals.arrays import Bools, Floats, Ints, first_true

MOVED = 0.1
"""An outcome has moved once it is this share of its tolerance from its start."""


def is_met(outcome: Floats, goal: Floats, tolerance: float | Floats) -> Bools:
    """Whether each outcome (..., K) lies within `tolerance` of its goal."""
    return np.asarray(np.linalg.norm(outcome - goal, axis=-1) <= tolerance)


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


@dataclass(frozen=True)
class WorldSpec:
    """All that an agent is told about a world. Actions lie in [-1, 1]."""

    modules: tuple[Module, ...]
    observation_size: int
    action_size: int
    episode_steps: int
    """Actions in an episode."""
    hold: int = 1
    """Control steps for which each action is held."""
    ends_on_success: bool = False
    """Meeting the goal at any time is a success. Otherwise only the last step is judged."""
    dense: bool = False
    """The reward is `dense_reward`, not `sparse_reward`."""

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict`, also after a trip through JSON."""
        modules = tuple(
            Module(module["name"], tuple(module["coordinates"]), module["tolerance"])
            for module in fields["modules"]
        )
        return replace(cls(**fields), modules=modules)

    @property
    def names(self) -> list[str]:
        return [module.name for module in self.modules]

    @property
    def goal_size(self) -> int:
        return int(self.coordinates.shape[1])

    @cached_property
    def coordinates(self) -> Ints:
        """Where each module's outcome is in the observation, (N, K)."""
        return np.array([module.coordinates for module in self.modules])

    @cached_property
    def tolerances(self) -> Floats:
        return np.array([module.tolerance for module in self.modules])

    def index(self, name: str) -> int:
        if name not in self.names:
            raise CuriousError(unknown("module", name, self.names))
        return self.names.index(name)

    def outcome(self, observation: Floats, module: Ints) -> Floats:
        """The outcome (B, K) of one module (B,) in each observation (B, D)."""
        return np.take_along_axis(observation, self.coordinates[module], axis=1)

    def is_met(self, observation: Floats, module: Ints, goal: Floats) -> Bools:
        """Whether each observation (B, D) meets its module's (B,) goal (B, K)."""
        return is_met(self.outcome(observation, module), goal, self.tolerances[module])

    def reward(self, distances: Floats, module: Ints, succeeded: Bools) -> Floats:
        """For outcomes at these distances from their goals."""
        met = np.asarray(distances <= self.tolerances[module])
        return dense_reward(distances, met, succeeded) if self.dense else sparse_reward(met)

    def onsets(self, observations: Floats) -> Ints:
        """(W, N): the first of (W, T + 1, D) where each outcome has left its start, or T + 1."""
        outcomes = observations[..., self.coordinates]
        return first_true(~is_met(outcomes, outcomes[:, :1], MOVED * self.tolerances), axis=1)


@dataclass(frozen=True)
class Hint:
    """A scene's knowledge that `module` is easier after `after`. Only the oracle is told."""

    module: str
    after: str
    anchor: tuple[int, ...]
    """Coordinates of the observation that the sub-goal of `after` follows."""
    offset: tuple[float, ...]
    """The sub-goal, relative to the anchor."""
