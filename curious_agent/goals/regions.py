"""Ranges and regions, as users write them in files. Lengths are in m."""

import reprlib
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from curious_agent.goals.arrays import Bools, Floats
from curious_agent.settings import Settings


def _as_pair(value: Any) -> Any:
    if isinstance(value, list | tuple) and len(value) == 2:
        return value
    if isinstance(value, list | tuple | dict):
        raise ValueError(f"expected a number or [low, high], got {reprlib.repr(value)}")
    return value, value


def _in_order(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] > pair[1]:
        raise ValueError(f"expected [low, high], got {list(pair)}")
    return pair


def as_list(value: Any) -> Any:
    """For a field that takes one item or a list of them."""
    return value if isinstance(value, list | tuple) else [value]


AsRange = (BeforeValidator(_as_pair), AfterValidator(_in_order))
"""Makes a pair a range, `[low, high]`, for which one number may stand."""
Coordinate = Annotated[float, Field(ge=-10, le=10)]
Span = Annotated[tuple[Coordinate, Coordinate], *AsRange]
Vector = tuple[Coordinate, Coordinate, Coordinate]


class Area(Settings):
    """A rectangle, seen from above."""

    x: Span
    y: Span

    @property
    def corners(self) -> Floats:
        """(2, axes): the lowest and the highest."""
        return np.array([self.x, self.y]).T

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        low, high = self.corners
        return rng.uniform(low, high, (count, len(low)))

    def contains(self, points: Floats) -> Bools:
        low, high = self.corners
        points = points[..., : len(low)]
        return np.asarray(((points >= low) & (points <= high)).all(axis=-1))


class Volume(Area):
    """An axis-aligned box."""

    z: Span

    @property
    def corners(self) -> Floats:
        return np.array([self.x, self.y, self.z]).T


class Region(Settings):
    """An axis-aligned box, of which any axis may be left out."""

    x: Span | None = None
    y: Span | None = None
    z: Span | None = None

    def draw(self, rng: np.random.Generator, origins: Floats, relative: bool) -> Floats:
        """A point for each of `origins` (B, 3), which supply the axes that are left out."""
        points = origins.copy()
        for axis, span in enumerate((self.x, self.y, self.z)):
            if span:
                points[:, axis] = rng.uniform(*span, len(points)) + relative * origins[:, axis]
        return points


Regions = Annotated[list[Region], BeforeValidator(as_list), Field(min_length=1, max_length=16)]
"""One, or several that are equally likely."""
