"""A trained policy: its actor and, if it needs them, its plans. NumPy only."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from curious_agent.control.actors import (
    Actor,
    AllGoalsActor,
    FlatActor,
    HierarchicalActor,
    no_noise,
)
from curious_agent.control.guide import Aims, Guide
from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Arrays, Floats, Ints, prefixed, section
from curious_agent.goals.foreign import joined, within_bounds
from curious_agent.goals.modules import WorldSpec
from curious_agent.goals.rounds import Progress

Observation = ArrayLike | Mapping[str, Any]
"""One or a batch: an array, or the dict of a Gymnasium goal environment."""
Pursuit = Callable[[Floats, Floats], Floats]
"""From observations (W, D) and every module's goals (W, N, K) to actions in [-1, 1]."""


class Policy:
    """Acts for any module and goal of the world that `spec` describes."""

    def __init__(self, spec: WorldSpec, arrays: Arrays) -> None:
        """docs/formats.md lists the names in `arrays`."""
        self.spec, self.arrays = spec, arrays
        self._plan = section("plan", arrays)
        memoryless = AllGoalsActor if "all_goals" in arrays else FlatActor
        self._memoryless = None if section("manager", arrays) else memoryless(spec, arrays)

    @property
    def modules(self) -> list[str]:
        return self.spec.names

    @property
    def plan(self) -> Arrays:
        """The arrays `plan.*`. If it follows none, each module's has the one stage."""
        count, size = self.spec.coordinates.shape
        return self._plan or {
            "modules": np.arange(count)[:, None],
            "gains": np.zeros((count, 1, size, self.spec.observation_size)),
            "offsets": np.zeros((count, 1, size)),
            "hand_over": np.array(1.0),
        }

    def following(self, progress: Progress, hand_over: float) -> "Policy":
        """The same actor, guided by the selector's best plans."""
        plan = {"modules": progress.plans, "gains": progress.gains, "offsets": progress.offsets}
        plan["hand_over"] = np.array(hand_over)
        return Policy(self.spec, self.arrays | prefixed("plan", plan))

    def skill(self, module: str, goal: ArrayLike | None = None) -> Callable[[Observation], Floats]:
        """A function from observation to action for one episode, or one batch of episodes.

        It remembers how far its plan has got. `goal` is (K,), or (W, K) for a batch. Without one,
        the goal is each observation's `desired_goal`.
        """
        spec, index = self.spec, self.spec.index(module)
        size = len(spec.modules[index].coordinates)
        pursuits: dict[int, Pursuit] = {}

        def act(observation: Observation) -> Floats:
            observations = self._array(observation)
            goals = _checked(
                "goal", _entry(observation, "desired_goal") if goal is None else goal, size
            )
            if goals.ndim == 2 and goals.shape[:-1] != observations.shape[:-1]:
                raise CuriousError("give one goal, or one goal for each observation of a batch")
            rows = observations if observations.ndim == 2 else observations[None]
            offered = rows.take(spec.coordinates, axis=1)  # All else is to stay where it is.
            offered[:, index, :size] = goals
            if len(rows) not in pursuits:
                pursuits[len(rows)] = self.pursuit(np.full(len(rows), index))
            actions = pursuits[len(rows)](rows, offered)
            actions = within_bounds(spec, actions) if spec.foreign else actions
            return actions if observations.ndim == 2 else actions[0]

        return act

    def act(self, observation: Observation, module: str, goal: ArrayLike | None = None) -> Floats:
        """Like a call of `skill`, with no memory of the past."""
        return self.skill(module, goal)(observation)

    def pursuit(self, modules: Ints) -> Pursuit:
        """Like `skill`, with a module index for each world. Nothing is checked."""
        actor, guide = self.actor(), self._guide(modules) if self._plan else None
        own = np.arange(len(modules)) * len(self.spec.modules) + modules

        def act(observations: Floats, offered: Floats) -> Floats:
            if guide:
                aims = guide.aims(observations, offered)
            else:
                aims = Aims(modules, offered.reshape(-1, offered.shape[2]).take(own, 0), offered)
            return actor.step(observations, aims, no_noise)[:, : self.spec.action_size]

        return act

    def actor(self) -> Actor:
        """For one batch of episodes."""
        return self._memoryless or HierarchicalActor(self.spec, self.arrays)

    def _guide(self, modules: Ints) -> Guide:
        plans, gains, offsets = (
            self._plan[key][modules] for key in ("modules", "gains", "offsets")
        )
        return Guide(self.spec, plans, gains, offsets, float(self._plan["hand_over"]))

    def _array(self, observation: Observation) -> Floats:
        if self.spec.foreign:
            size = len(self.spec.modules[0].coordinates)
            parts = {key: _entry(observation, key) for key in ("observation", "achieved_goal")}
            observation = joined(
                parts, _checked("achieved_goal", parts["achieved_goal"], size).shape[:-1]
            )
        elif isinstance(observation, Mapping):
            observation = _entry(observation, "observation")
        return _checked("observation", observation, self.spec.observation_size)


def _entry(observation: Observation, key: str) -> Any:
    if not (isinstance(observation, Mapping) and key in observation):
        or_else = ", or else a goal" if key == "desired_goal" else ""
        raise CuriousError(f"give a Gymnasium observation, a dict with {key!r}{or_else}")
    return observation[key]


def _checked(name: str, values: Any, size: int) -> Floats:
    array = np.asarray(values)
    if array.dtype.kind not in "fiu" or array.ndim not in (1, 2) or array.shape[-1] != size:
        raise CuriousError(
            f"the {name} must be {size} numbers, or a batch of such rows;"
            f" got a {type(values).__name__} of shape {array.shape}"
        )
    if np.count_nonzero(np.isfinite(array)) < array.size:
        raise CuriousError(f"the {name} has a value that is not finite")
    return array.astype(np.float32, copy=False)
