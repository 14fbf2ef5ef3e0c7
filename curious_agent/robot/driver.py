"""A driver file as checked data. docs/robot.md describes each key. Units are SI."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator
from scipy.spatial.transform import Rotation

from curious_agent.errors import CuriousError, unknown
from curious_agent.files import read_settings
from curious_agent.goals.layout import SCENE_FRAME
from curious_agent.goals.pose import Pose
from curious_agent.goals.regions import Vector, Volume
from curious_agent.settings import Name, Settings

SHIPPED = {path.stem: path for path in sorted(Path(__file__).with_name("drivers").glob("*.yaml"))}
MAX_BYTES = 64_000
LONGEST_LEAD, LONGEST_COAST = 0.02, 0.03
"""m. If the bridge is killed, a pose or a twist that it has sent takes the arm no further."""

Topic = Annotated[str, Field(pattern=r"^/?[A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*$")]
Frame = Annotated[str, Field(pattern=r"^[^/\s]\S*$")]


class Source(Settings):
    """Where a pose comes from."""

    topic: Topic | None = None
    frame: Frame | None = None

    @model_validator(mode="after")
    def _check_choice(self) -> Self:
        if (self.topic is None) == (self.frame is None):
            raise ValueError("give either a topic with a PoseStamped, or a frame on /tf")
        _check_frame(self.frame or "")
        return self


class Base(Settings):
    """The frame in which the driver takes commands, and where that is in the scene."""

    frame: Frame
    position: Vector
    yaw: float = Field(default=0, ge=-360, le=360)
    """Degrees."""

    @cached_property
    def pose(self) -> Pose:
        turn = Rotation.from_euler("z", self.yaw, degrees=True)
        return Pose(np.array(self.position), turn)

    @model_validator(mode="after")
    def _check_name(self) -> Self:
        _check_frame(self.frame)
        return self


class Quaternion(Settings):
    x: float
    y: float
    z: float
    w: float

    @model_validator(mode="after")
    def _check_length(self) -> Self:
        if abs(np.linalg.norm([self.x, self.y, self.z, self.w]) - 1) > 0.01:
            raise ValueError("expected a quaternion of length 1")
        return self


class Arm(Settings):
    command: Literal["pose", "twist"]
    topic: Topic
    times_out_after: float | None = Field(default=None, gt=0)
    """The age at which the driver itself drops a twist."""
    pose: Source
    """Of the point between the fingertips."""
    orientation: Quaternion
    """Of the tool in the base frame, when it points down and its fingers open along scene y."""

    @model_validator(mode="after")
    def _check_time_out(self) -> Self:
        if self.command == "twist" and not self.times_out_after:
            raise ValueError(
                "a twist is safe only if the driver drops an old one by itself, as MoveIt Servo"
                " does; if yours does, give that time as times_out_after"
            )
        return self


class Gripper(Settings):
    action: Topic
    joint_states: Topic = "joint_states"
    joint: str = Field(min_length=1)
    open: float
    """The joint's position, both as it is commanded and as it is reported."""
    closed: float
    gap: float = Field(gt=0, le=0.3)
    """Between the open fingers."""

    @model_validator(mode="after")
    def _check_travel(self) -> Self:
        if self.open == self.closed:
            raise ValueError("open and closed must differ")
        return self


class Limits(Settings):
    speed: float = Field(gt=0, le=1)
    acceleration: float = Field(gt=0, le=20)
    angular_speed: float = Field(gt=0, le=2)
    grip_force: float = Field(gt=0, le=1000)
    lead: float = Field(gt=0, le=LONGEST_LEAD)
    """Of a target, ahead of the measured pose."""
    stale: float = Field(default=0.1, ge=0.05, le=1)
    """The age at which a command, a pose or a track stops the arm."""
    jump: float = Field(default=0.05, gt=0, le=0.5)
    """The distance between two readings of one thing that stops the arm."""


class Driver(Settings):
    base: Base
    arm: Arm
    gripper: Gripper
    objects: dict[Name, Source] = Field(default={})
    workspace: Volume
    """In the scene's frame."""
    limits: Limits
    reset_service: Topic = "reset_scene"

    @cached_property
    def tool(self) -> Rotation:
        """Its orientation in the scene's frame."""
        q = self.arm.orientation
        return self.base.pose.rotation * Rotation.from_quat([q.x, q.y, q.z, q.w])

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        timeout = self.arm.times_out_after or 0
        if self.arm.command == "twist" and self.limits.speed * timeout > LONGEST_COAST:
            raise ValueError(
                f"limits.speed: times arm.times_out_after, it may be {LONGEST_COAST} m at most"
            )
        if not np.ptp(self.workspace.corners, axis=0).all():
            raise ValueError("workspace: x, y and z must each be a range, [low, high]")
        if self.arm.pose.topic == self.arm.topic:
            raise ValueError("arm.pose.topic: the measured pose cannot be the commanded one")
        return self


def read_driver(name_or_path: str | Path) -> Driver:
    """A shipped driver file, or a user's. A mistake gets an error with the file and key."""
    path = SHIPPED.get(str(name_or_path)) or Path(name_or_path).expanduser()
    if not (path.suffix or path.exists()):
        raise CuriousError(f"{unknown('driver', str(name_or_path), SHIPPED)}, or a .yaml file")
    values = read_settings(path, Driver, MAX_BYTES)
    try:
        return Driver.checked(values)
    except CuriousError as error:
        raise CuriousError(f"{path}: {error}") from None


def _check_frame(name: str) -> None:
    if name.partition("/")[0] == SCENE_FRAME:
        raise ValueError(f"the frame {name!r} is one that robot_bridge publishes; use the driver's")
