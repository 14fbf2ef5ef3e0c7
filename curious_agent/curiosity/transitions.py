"""A user's transitions, checked and on the device, with each picture kept once."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from curious_agent.curiosity.spaces import Actions, Observations
from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Ints

STRETCH = 8
"""Steps of pictures that stay together in a batch, and so need 9 embeddings for their 16."""


class Transitions:
    """Rows are counted over the leading axes, of which the first is taken for time."""

    def __init__(self, seen: Observations, taken: Actions, *arrays: ArrayLike) -> None:
        """`arrays` are the observations before, the actions, and the observations after."""
        before, actions, after = map(np.asarray, arrays)
        self.shape = before.shape[: before.ndim - len(seen.space.shape)]
        spaces = {"before": seen.space, "actions": taken.space, "after": seen.space}
        for (name, space), array in zip(spaces.items(), (before, actions, after), strict=True):
            if array.shape != (*self.shape, *space.shape) or not array.size:
                raise CuriousError(
                    f"{name} has the shape {array.shape}; expected the same leading axes on all"
                    f" three arrays, none of them empty, and then {space.shape}"
                )
            if space.dtype == np.uint8 and array.dtype.kind == "f":
                raise CuriousError(f"{name} must be bytes, as its space says, not {array.dtype}")
            if array.dtype.kind == "f" and not np.isfinite(array).all():
                raise CuriousError(f"{name} has a value that is not finite")
        self.before, after = (each.reshape(-1, *seen.space.shape) for each in (before, after))
        count, worlds = len(after), int(np.prod(self.shape[1:]))
        self._seen, self.order, own = seen, np.arange(count), np.full(count, True)
        if seen.pictures:
            self.order = self.order.reshape(-1, worlds).T.ravel()
            own[:-worlds] = (after[:-worlds] != self.before[worlds:]).any(axis=(1, 2, 3))
        self._afters = np.where(own, count + own.cumsum() - 1, np.arange(count) + worlds)
        self._stored = seen.stored(np.concatenate([self.before, after[own]]))
        self._codes = torch.as_tensor(taken.codes(actions), device=self._stored.device)

    def shuffled(self, rng: np.random.Generator) -> Ints:
        """All rows, like `order`."""
        stretches = np.arange(len(self.order)) // (STRETCH if self._seen.pictures else 1)
        ranks = np.argsort(rng.permutation(stretches[-1] + 1))
        return self.order[np.argsort(ranks[stretches], kind="stable")]

    def embedded(
        self, rows: Ints, embed: Callable[[Tensor], Tensor]
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The embeddings before, the actions' codes, and the embeddings after."""
        needed, places = np.unique([rows, self._afters[rows]], return_inverse=True)
        stored = self._stored.index_select(0, torch.as_tensor(needed, device=self._stored.device))
        now, then = embed(self._seen.inputs(stored))[torch.as_tensor(places)]
        return now, self._codes[rows], then
