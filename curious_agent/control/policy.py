"""A trained actor, in NumPy."""

import numpy as np
from numpy.typing import ArrayLike

from curious_agent.control.encoder import encode
from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Arrays, Floats, Ints, section
from curious_agent.goals.modules import WorldSpec


class Policy:
    """Acts for any module and goal of the world that `spec` describes."""

    def __init__(self, spec: WorldSpec, arrays: Arrays) -> None:
        """`arrays` has the normaliser's `scales.*`, and `weight.I` and `bias.I` for each layer."""
        self.spec, self.arrays = spec, arrays
        self._scales = section("scales", arrays)
        depth = len(section("weight", arrays))
        self._layers = [(arrays[f"weight.{i}"], arrays[f"bias.{i}"]) for i in range(depth)]

    @property
    def modules(self) -> list[str]:
        return self.spec.names

    def act(self, observation: ArrayLike, module: str, goal: ArrayLike) -> Floats:
        """The action in [-1, 1] for an observation (D,) and a goal (K,), or a batch of each."""
        observations = _checked("observation", observation, self.spec.observation_size)
        goals = _checked("goal", goal, self.spec.goal_size)
        if goals.ndim == 2 and goals.shape[:-1] != observations.shape[:-1]:
            raise CuriousError("give one goal, or one goal for each observation of a batch")
        rows = np.atleast_2d(observations)
        modules = np.full(len(rows), self.spec.index(module))
        actions = self.actions(rows, modules, goals)
        return actions if observations.ndim == 2 else actions[0]

    def actions(self, observations: Floats, modules: Ints, goals: Floats) -> Floats:
        """(B, A), with a module index for each row. Nothing is checked."""
        hidden = encode(self.spec, self._scales, observations, modules, goals)
        for weight, bias in self._layers[:-1]:
            hidden = np.maximum(hidden @ weight + bias, 0)
        weight, bias = self._layers[-1]
        return np.asarray(np.tanh(hidden @ weight + bias))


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
