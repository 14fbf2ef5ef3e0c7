"""The observation of an arm among objects, whether simulated or real."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from curious_agent.goals.arrays import Floats, Ints
from curious_agent.goals.mirror import Mirror

GRIPPER = "gripper"
DISTRACTOR = "distractor_"
"""With its number, the name of a thing that drifts out of reach, and of its module."""
SCENE_FRAME = "scene"
"""The name of the frame that all positions are in. A thing's own is `scene/NAME`."""
CONTROL_PERIOD = 0.04
"""Seconds between two actions."""


@dataclass(frozen=True)
class Tracked:
    """The gripper and then each of O objects, in W worlds, in the scene's frame."""

    position: Floats
    """(W, 1 + O + M, 3), m. After the objects come M markers, of which no more is known."""
    orientation: Floats
    """(W, 1 + O, 4), unit quaternions w, x, y, z."""
    linear_velocity: Floats
    """(W, 1 + O, 3), m/s."""
    angular_velocity: Floats
    """(W, 1 + O, 3), rad/s."""
    finger_position: Floats
    """(W, 2), m."""
    finger_velocity: Floats
    """(W, 2), m/s."""


@dataclass(frozen=True)
class ArmLayout:
    """Where things stand in the observation. With one object it is FetchPickAndPlace's."""

    objects: tuple[str, ...]
    markers: tuple[str, ...] = ()
    """Things of which only the position is seen. They come last."""

    @property
    def things(self) -> tuple[str, ...]:
        return (GRIPPER, *self.objects, *self.markers)

    @property
    def size(self) -> int:
        return 10 + 15 * len(self.objects) + 3 * len(self.markers)

    def position(self, name: str) -> tuple[int, ...]:
        """The coordinates that hold the position of one of `things`."""
        if name in self.markers:
            start = self.size - 3 * (len(self.markers) - self.markers.index(name))
        else:
            start = 0 if name == GRIPPER else 3 + 6 * self.objects.index(name)
        return (start, start + 1, start + 2)

    @cached_property
    def positions(self) -> Ints:
        """(things, 3): those of all."""
        return np.array([self.position(name) for name in self.things])

    @cached_property
    def labels(self) -> list[str]:
        """What each coordinate of the observation is."""

        def of(things: tuple[str, ...], *quantities: str) -> list[str]:
            return [f"{t} {q} {axis}" for t in things for q in quantities for axis in "xyz"]

        fingers, objects = ("right finger", "left finger"), self.objects
        return [
            *of((GRIPPER,), "position"),
            *of(objects, "position", "offset from gripper"),
            *(f"{finger} position" for finger in fingers),
            *of(objects, "angle"),
            *of(objects, "velocity from gripper"),
            *of(objects, "angular velocity"),
            *of((GRIPPER,), "velocity"),
            *(f"{finger} velocity" for finger in fingers),
            *of(self.markers, "position"),
        ]

    def mirror(self, y: float) -> Mirror:
        """In the upright plane at `y`, m. The fingers change places."""
        swapped = {"right": "left", "left": "right"}
        words = [label.partition(" ") for label in self.labels]
        images = [
            f"{swapped[a]} {b}" if b.startswith("finger") else f"{a} {b}" for a, _, b in words
        ]
        turns = [label.split()[1] in ("angle", "angular") for label in self.labels]
        along_y = [label.endswith(" y") for label in self.labels]
        shifts = np.zeros(self.size, np.float32)
        shifts[self.positions[:, 1]] = 2 * y
        return Mirror(
            order=np.array([self.labels.index(image) for image in images]),
            signs=np.where(np.not_equal(turns, along_y), -1, 1).astype(np.float32),
            shifts=shifts,
            action_signs=np.array([1, -1, 1, 1], np.float32),
        )

    def observation(self, tracked: Tracked) -> Floats:
        """(W, size). Velocities are given per control step."""
        gripper, objects, markers = np.split(tracked.position, [1, 1 + len(self.objects)], axis=1)
        velocity = tracked.linear_velocity * CONTROL_PERIOD
        parts = (
            gripper,
            np.concatenate([objects, objects - gripper], axis=2),
            tracked.finger_position,
            euler_angles(tracked.orientation[:, 1:]),
            velocity[:, 1:] - velocity[:, :1],
            tracked.angular_velocity[:, 1:] * CONTROL_PERIOD,
            velocity[:, 0],
            tracked.finger_velocity * CONTROL_PERIOD,
            markers,
        )
        flat = [part.reshape(len(gripper), -1) for part in parts]
        return np.concatenate(flat, axis=1, dtype=np.float32)


def euler_angles(quaternion: Floats) -> Floats:
    """Intrinsic x-y-z angles (..., 3) in rad, as in the Fetch tasks, of quaternions (..., 4)."""
    w, x, y, z = (quaternion[..., axis] for axis in range(4))
    angles = np.empty((*w.shape, 3))
    angles[..., 0] = np.arctan2(w * x - y * z, 0.5 - x * x - y * y)
    angles[..., 1] = np.arcsin((2 * (x * z + w * y)).clip(-1, 1))
    angles[..., 2] = np.arctan2(w * z - x * y, 0.5 - y * y - z * z)
    return angles
