"""Array types. Shapes in docstrings use these letters.

W worlds, T steps of an episode, D observation size, A action size, N modules, K goal size.
"""

from abc import ABC, abstractmethod
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from curious_agent.errors import CuriousError

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]
"""Named arrays: the one form in which state is stored and sent."""


def first_true(flags: Bools, axis: int = -1) -> Ints:
    """The index of the first true flag, or the number of flags if none is."""
    return np.asarray(np.where(flags.any(axis), flags.argmax(axis), flags.shape[axis]))


def shortened(vectors: Floats, length: float) -> Floats:
    """Each of `vectors` (..., K) in its own direction, and no longer than `length`."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors * (length / np.maximum(lengths, max(length, 1e-12))))


def check_finite(arrays: Arrays, problem: str = "is not finite") -> None:
    """The error names the first array that has a NaN or an infinity, and then the `problem`."""
    for name, array in arrays.items():
        if not np.isfinite(array).all():
            raise CuriousError(f"{name} {problem}")


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    """Put `arrays` in a section, so that several parts can share one file."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def section(prefix: str, arrays: Arrays) -> Arrays:
    """The inverse of `prefixed`."""
    start = f"{prefix}."
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}


class Stateful(Protocol):
    """Something whose whole memory can go into a checkpoint."""

    def state(self) -> Arrays: ...

    def restore(self, state: Arrays) -> None: ...


class Memory(Arrays):
    """The simplest `Stateful`: some named arrays. One that a state lacks stays as it is."""

    def state(self) -> Arrays:
        return dict(self)

    def restore(self, state: Arrays) -> None:
        self.update({name: state[name].copy() for name in self if name in state})


class Composite(ABC):
    """A `Stateful` whose memory is that of its parts."""

    @property
    @abstractmethod
    def parts(self) -> dict[str, Stateful]: ...

    def state(self) -> Arrays:
        state: Arrays = {}
        for name, part in self.parts.items():
            state |= prefixed(name, part.state())
        return state

    def restore(self, state: Arrays) -> None:
        for name, part in self.parts.items():
            part.restore(section(name, state))


class Group(Composite):
    """Just these parts."""

    def __init__(self, **parts: Stateful) -> None:
        self._parts = parts

    @property
    def parts(self) -> dict[str, Stateful]:
        return self._parts
