"""A trained policy: its actor and, if it needs them, its plans. NumPy only."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from curious_agent.control.actors import FlatActor, HierarchicalActor, no_noise
from curious_agent.control.guide import Guide
from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Arrays, Floats, Ints, prefixed, section
from curious_agent.goals.modules import WorldSpec
from curious_agent.goals.rounds import Progress


class Policy:
    """Acts for any module and goal of the world that `spec` describes."""

    def __init__(self, spec: WorldSpec, arrays: Arrays) -> None:
        """docs/runs.md lists the names in `arrays`."""
        self.spec, self.arrays = spec, arrays
        self._plan = section("plan", arrays)
        self._flat = None if section("manager", arrays) else FlatActor(spec, arrays)

    @property
    def modules(self) -> list[str]:
        return self.spec.names

    def following(self, progress: Progress, hand_over: float) -> "Policy":
        """The same actor, guided by the selector's best plans."""
        plan = {"modules": progress.plans, "gains": progress.gains, "offsets": progress.offsets}
        plan["hand_over"] = np.array(hand_over)
        return Policy(self.spec, self.arrays | prefixed("plan", plan))

    def skill(self, module: str, goal: ArrayLike) -> Callable[[ArrayLike], Floats]:
        """A function from observation to action for one episode, or one batch of episodes.

        It remembers how far its plan has got. `goal` is (K,), or (W, K) for a batch.
        """
        index, goals = self.spec.index(module), _checked("goal", goal, self.spec.goal_size)
        pursuits: dict[int, Callable[[Floats], Floats]] = {}

        def act(observation: ArrayLike) -> Floats:
            observations = _checked("observation", observation, self.spec.observation_size)
            if goals.ndim == 2 and goals.shape[:-1] != observations.shape[:-1]:
                raise CuriousError("give one goal, or one goal for each observation of a batch")
            rows = np.atleast_2d(observations)
            if len(rows) not in pursuits:
                pursuits[len(rows)] = self.pursuit(np.full(len(rows), index), goals)
            actions = pursuits[len(rows)](rows)
            return actions if observations.ndim == 2 else actions[0]

        return act

    def act(self, observation: ArrayLike, module: str, goal: ArrayLike) -> Floats:
        """The action in [-1, 1] for an observation (D,) or a batch, with no memory of the past."""
        return self.skill(module, goal)(observation)

    def pursuit(self, modules: Ints, goals: Floats) -> Callable[[Floats], Floats]:
        """Like `skill`, with a module index for each world. Nothing is checked."""
        actor, guide = self.actor(), self._guide(modules, goals) if self._plan else None

        def act(observations: Floats) -> Floats:
            aims = guide.aims(observations) if guide else (modules, goals)
            return actor.step(observations, *aims, no_noise)[:, : self.spec.action_size]

        return act

    def actor(self) -> FlatActor | HierarchicalActor:
        """For one batch of episodes."""
        return self._flat or HierarchicalActor(self.spec, self.arrays)

    def _guide(self, modules: Ints, goals: Floats) -> Guide:
        plans, gains, offsets = (
            self._plan[key][modules] for key in ("modules", "gains", "offsets")
        )
        last = (plans == modules[:, None])[..., None]
        offsets = np.where(last, goals[..., None, :], offsets)
        gains = np.where(last[..., None], 0, gains)
        return Guide(self.spec, plans, gains, offsets, float(self._plan["hand_over"]))


def _checked(name: str, values: ArrayLike, size: int) -> Floats:
    array = np.asarray(values)
    if array.dtype.kind not in "fiu" or array.ndim not in (1, 2) or array.shape[-1] != size:
        raise CuriousError(
            f"the {name} must be {size} numbers, or a batch of such rows;"
            f" got a {type(values).__name__} of shape {array.shape}"
        )
    if not np.isfinite(array).all():
        raise CuriousError(f"the {name} has a value that is not finite")
    return array.astype(np.float32, copy=False)
