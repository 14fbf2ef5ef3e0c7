"""Rigid poses. SciPy's own `RigidTransform` is too slow for a control loop."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from curious_agent.goals.arrays import Floats


@dataclass(frozen=True)
class Pose:
    """Of a frame in another. `a * b` is the pose `b`, given in the frame `a`, in `a`'s parent."""

    translation: Floats = field(default_factory=lambda: np.zeros(3))
    """(3,), m."""
    rotation: Rotation = field(default_factory=Rotation.identity)

    @classmethod
    def of(cls, numbers: ArrayLike) -> Self:
        """From x, y, z and a quaternion w, x, y, z."""
        array = np.array(numbers, dtype=float)
        return cls(array[:3], Rotation.from_quat(array[3:], scalar_first=True))

    def numbers(self) -> Floats:
        """The inverse of `of`."""
        return np.concatenate([self.translation, self.rotation.as_quat(scalar_first=True)])

    def apply(self, point: ArrayLike) -> Floats:
        return np.asarray(self.translation + self.rotation.apply(point))

    def inv(self) -> "Pose":
        back = self.rotation.inv()
        return Pose(-back.apply(self.translation), back)

    def __mul__(self, other: "Pose") -> "Pose":
        return Pose(self.apply(other.translation), self.rotation * other.rotation)
