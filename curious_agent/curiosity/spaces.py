"""From the values of Gymnasium's spaces to the inputs of a network, and back."""

from typing import Any

import numpy as np
import torch
from gymnasium import Space, spaces
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Composite, Stateful
from curious_agent.neural.normaliser import Normaliser

SMALLEST_PICTURE, MOST_CHANNELS = 36, 16
"""Anything else is taken as a vector."""
MOST_NUMBERS, MOST_ACTIONS = 200_000, 10_000
CLIP = 10
"""Standard deviations."""


def is_picture(space: Space[Any]) -> bool:
    """Bytes, with the channels first or last."""
    if space.dtype != np.uint8 or not space.shape or len(space.shape) != 3:
        return False
    channels, side, _ = sorted(space.shape)
    return side >= SMALLEST_PICTURE and channels <= MOST_CHANNELS and channels != space.shape[1]


class Observations(Composite):
    """Bytes are scaled to [0, 1], and other numbers by their mean and deviation so far."""

    def __init__(self, space: Space[Any], device: torch.device) -> None:
        if not isinstance(space, spaces.Box):
            raise CuriousError(
                f"observations must be a Box, not {space!s:.200};"
                " gymnasium.wrappers.FlattenObservation makes one"
            )
        self.space, self._device, self.size = space, device, spaces.flatdim(space)
        if self.size > MOST_NUMBERS:
            raise CuriousError(
                f"an observation may have {MOST_NUMBERS:,} numbers, and it has {self.size:,}"
            )
        self.pictures = is_picture(space)
        self._channels_first = self.pictures and space.shape[0] < space.shape[2]
        self._normaliser = None if space.dtype == np.uint8 else Normaliser(self.size)
        height, width, *channels = (
            np.roll(space.shape, -self._channels_first).tolist() if self.pictures else (0, 0)
        )
        self.shape = (*channels, height, width) if self.pictures else (self.size,)
        """Of an input."""

    def update(self, observations: NDArray[Any]) -> None:
        if self._normaliser:
            self._normaliser.update(observations.reshape(-1, self.size))

    def stored(self, observations: NDArray[Any]) -> Tensor:
        """A batch on the device, from which to pick rows for `inputs`. Bytes stay bytes."""
        if self._normaliser:
            scaled = self._normaliser.scaled(observations.reshape(-1, self.size)).clip(-CLIP, CLIP)
            return torch.as_tensor(scaled, dtype=torch.float32, device=self._device)
        stored = torch.as_tensor(
            np.require(observations, np.uint8, ("C", "W")), device=self._device
        )
        if self._channels_first:  # Convolutions on a CPU are several times quicker the other way.
            return torch.stack(stored.unbind(1), dim=-1)
        return stored if self.pictures else stored.flatten(1)

    def inputs(self, stored: Tensor) -> Tensor:
        if self._normaliser:
            return stored
        scaled = stored.float().div_(255)
        return scaled.permute(0, 3, 1, 2) if self.pictures else scaled

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"normaliser": self._normaliser} if self._normaliser else {}


class Actions:
    """As codes: one-hot if they are discrete, else scaled from their bounds to [-1, 1]."""

    def __init__(self, space: Space[Any]) -> None:
        self.space: Any = space
        self.discrete = isinstance(space, spaces.Discrete)
        continuous = isinstance(space, spaces.Box) and np.issubdtype(space.dtype, np.floating)
        if not (self.discrete or continuous):
            raise CuriousError(f"actions must be Discrete, or a Box of floats, not {space!s:.200}")
        self.size = spaces.flatdim(space)
        if self.size > MOST_ACTIONS:
            raise CuriousError(f"there may be {MOST_ACTIONS:,} actions, not {self.size:,}")
        if isinstance(space, spaces.Box):
            scalable = space.bounded_below & space.bounded_above & (space.low < space.high)
            low, high = np.where(scalable, space.low, -1), np.where(scalable, space.high, 1)
            self._middle, self._reach = (high + low).ravel() / 2, (high - low).ravel() / 2

    def codes(self, actions: NDArray[Any]) -> NDArray[np.float32]:
        if self.discrete:
            codes = actions.reshape(-1, 1) == self.space.start + np.arange(self.size)
            if not codes.any(axis=1).all():
                raise CuriousError(f"an action is not in {self.space}")
        else:
            codes = (actions.reshape(-1, self.size) - self._middle) / self._reach
        return np.asarray(codes, dtype=np.float32)

    def values(self, choices: NDArray[Any]) -> NDArray[Any]:
        """For the environment, from a batch of indices or of continuous codes."""
        space = self.space
        if self.discrete:
            return np.asarray(choices + space.start)
        values = (self._middle + self._reach * choices).reshape(-1, *space.shape)
        return np.asarray(values.clip(space.low, space.high), dtype=space.dtype)

    def loss(self, predicted: Tensor, codes: Tensor) -> Tensor:
        if self.discrete:
            return functional.cross_entropy(predicted, codes)
        return functional.mse_loss(predicted, codes) / 2
