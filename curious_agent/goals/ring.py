"""A memory of the newest rows."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from curious_agent.goals.arrays import Arrays, Ints


class Ring:
    """Named columns, each given as its type and the shape of a row. The oldest rows make way."""

    def __init__(self, slots: int, **columns: tuple[DTypeLike, tuple[int, ...]]) -> None:
        self._slots, self.added = slots, 0
        self._columns = {
            name: np.zeros((slots, *shape), kind) for name, (kind, shape) in columns.items()
        }

    def __len__(self) -> int:
        return min(self.added, self._slots)

    def __getitem__(self, name: str) -> NDArray[Any]:
        """The rows held, in no particular order."""
        return self._columns[name][: len(self)]

    def ages(self) -> Ints:
        """For each row held, how many have been added since."""
        return (self.added - 1 - np.arange(len(self))) % self._slots

    def add(self, **rows: ArrayLike) -> None:
        for name, column in self._columns.items():
            new = np.asarray(rows[name])
            column[(self.added + np.arange(len(new))) % self._slots] = new
        self.added += len(new)

    def state(self) -> Arrays:
        return {name: self[name] for name in self._columns} | {"added": np.array(self.added)}

    def restore(self, state: Arrays) -> None:
        self.added = int(state["added"])
        for name in self._columns:
            self[name][:] = state[name]
