"""The solids that a scene's objects are made of. Lengths are in m."""

from typing import Annotated, Literal, Self

import mujoco
import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from curious_agent.goals.arrays import Floats
from curious_agent.goals.regions import Vector, as_list
from curious_agent.settings import Settings

SIZES = {
    "box": ("[x, y, z], or one number for a cube", (1, 3)),
    "sphere": ("one number, the diameter", (1,)),
    "cylinder": ("[diameter, height]", (2,)),
    "capsule": ("[diameter, height with both caps]", (2,)),
    "hull": ("left out; a hull has `vertices`", (0,)),
}
"""What each shape's size must be, and how many numbers that is."""
SMALLEST, LARGEST = 0.001, 2.0
MAX_VERTICES = 256

Length = Annotated[float, Field(ge=SMALLEST, le=LARGEST)]


class Part(Settings):
    """One convex solid."""

    shape: Literal["box", "sphere", "cylinder", "capsule", "hull"]
    size: Annotated[list[Length], BeforeValidator(as_list)] = Field(default=[])
    vertices: list[Vector] = Field(default=[], max_length=MAX_VERTICES)
    position: Vector = (0, 0, 0)
    rotation: tuple[float, float, float] = (0, 0, 0)
    """Degrees about the object's x, then its y, then its z."""
    share: float | None = Field(default=None, ge=0.001, le=1000)
    """Of the object's mass, relative to the other parts'. Without shares, it goes by volume."""

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        meaning, counts = SIZES[self.shape]
        if len(self.size) not in counts:
            raise ValueError(f"the size of a {self.shape} must be {meaning}")
        if self.shape == "capsule" and self.size[1] <= self.size[0]:
            raise ValueError("a capsule's height includes its caps, so must exceed its diameter")
        if self.shape != "hull" and self.vertices:
            raise ValueError("only a hull has vertices")
        if self.shape == "hull":
            check_solid(np.array(self.vertices).reshape(-1, 3))
        return self

    @property
    def symmetric(self) -> bool:
        """It is surely its own image when y is turned round."""
        return self.shape != "hull" and not any((self.position[1], *self.rotation[::2]))

    @property
    def quaternion(self) -> Floats:
        quaternion = np.empty(4)
        mujoco.mju_euler2Quat(quaternion, np.radians(self.rotation), "XYZ")
        return quaternion

    @property
    def half_sizes(self) -> Floats:
        """(3,), as MuJoCo wants them."""
        halves: Floats = np.resize(self.size, 3) / 2
        if self.shape == "capsule":
            halves[1] -= halves[0]
        return halves

    @property
    def bounds(self) -> Floats:
        """(2, 3): the corners of the box around it, in the object's frame."""
        turn = np.empty((3, 3))
        mujoco.mju_quat2Mat(turn.ravel(), self.quaternion)
        if self.shape == "hull":
            points = np.array(self.vertices) @ turn.T + self.position
            return np.array([points.min(axis=0), points.max(axis=0)])
        (radius, half_height, _), along = self.half_sizes, np.abs(turn[:, 2])
        reach = {
            "box": np.abs(turn) @ self.half_sizes,
            "sphere": np.full(3, radius),
            "cylinder": along * half_height + radius * np.sqrt((1 - along**2).clip(0)),
            "capsule": along * half_height + radius,
        }[self.shape]
        return np.array([self.position - reach, self.position + reach])


def check_solid(vertices: Floats) -> None:
    """That their hull is neither flat nor huge."""
    if len(vertices) < 4 or not np.isfinite(vertices).all():
        raise ValueError("a solid needs four or more finite vertices")
    centred = vertices - vertices.mean(axis=0)
    extents = np.ptp(centred @ np.linalg.eigh(centred.T @ centred)[1], axis=0)
    if not (extents.min() >= SMALLEST and extents.max() <= LARGEST):
        raise ValueError(
            f"it is {extents.min():.2g} m thick and {extents.max():.3g} m long, and must be from"
            f" {SMALLEST} to {LARGEST} m; a mesh in millimetres needs `scale: 0.001`"
        )
