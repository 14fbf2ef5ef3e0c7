"""A real arm among its objects: observations from tracks, and guarded motion from actions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Floats, shortened
from curious_agent.goals.layout import GRIPPER, ArmLayout, Tracked
from curious_agent.goals.pose import Pose
from curious_agent.robot.driver import Driver
from curious_agent.robot.frames import Frames, Reading
from curious_agent.robot.guard import Fault, Guard, Motion
from curious_agent.robot.tracking import VELOCITY_WINDOW, Track

FINGERS_STALE = 1.0
"""s. Grippers report slowly, and some not at all while they move."""
GRIP_PAUSE = 0.1
"""s between two goals for the gripper, at least."""


class Task(NamedTuple):
    """What a robot must know of the scene that the policy learned in."""

    layout: ArmLayout
    tracked_points: Mapping[str, Sequence[float]]
    """Of each object, in its own frame, m."""
    workspace: Floats
    """(2, 3), m."""
    speed: float | None
    """Of a unit action, m/s."""


class Grip(NamedTuple):
    """A goal for the gripper."""

    position: float
    force: float


class Robot:
    """Times are in s, on the clock of the stamps. A `Fault` calls for a `stop`."""

    def __init__(self, driver: Driver, task: Task, frames: Frames) -> None:
        """In `frames`, a thing whose pose comes by a topic is `source_frame(NAME)`."""
        self._driver, self._task, self._frames = driver, task, frames
        for name in task.layout.things[1:]:
            if name not in driver.objects:
                raise CuriousError(f"the driver file lacks objects.{name}, which the scene has")
        sources = driver.objects | {GRIPPER: driver.arm.pose}
        self._sources = {n: sources[n].frame or source_frame(n) for n in task.layout.things}
        self.tracks = {name: Track(name, driver.limits) for name in task.layout.things}
        self._guard: Guard | None = None
        self._action: Floats | None = None
        self._commanded = self._moved = self._gripped = self._felt = self._sampled = -np.inf
        self._finger = self._finger_before = self._finger_speed = 0.0
        self._grip: Grip | None = None

    @property
    def moving(self) -> bool:
        """From `start` until `stop`."""
        return self._guard is not None

    def sense(self, now: float) -> None:
        """Take in what is new in the frames."""
        base = self._driver.base
        for name, track in self.tracks.items():
            try:
                if track.wants(self._frames.stamp(self._sources[name], base.frame), now):
                    pose, stamp = self._frames.look_up(self._sources[name], base.frame)
                    point = self._task.tracked_points.get(name, (0, 0, 0))
                    pose = base.pose * pose
                    track.add(Reading(Pose(pose.apply(point), pose.rotation), stamp), now)
            except CuriousError as error:
                track.complaint = str(error)

    def feel(self, joint: float, now: float) -> None:
        """Take in the position of the gripper's joint."""
        gripper = self._driver.gripper
        if np.isfinite(joint):
            share = (joint - gripper.closed) / (gripper.open - gripper.closed)
            self._finger, self._felt = min(max(share, 0), 1) * gripper.gap / 2, now
            if abs(now - self._sampled) >= VELOCITY_WINDOW / 2:
                self._finger_speed = (self._finger - self._finger_before) / (now - self._sampled)
                self._finger_before, self._sampled = self._finger, now

    def observation(self) -> Floats:
        """(1, D), as in the simulation."""
        tracks, solid = self.tracks.values(), 1 + len(self._task.layout.objects)
        linear, angular = np.stack([track.velocities() for track in tracks], axis=1)[:, :solid]
        turns = [track.pose.rotation.as_quat(scalar_first=True) for track in tracks]
        tracked = Tracked(
            position=np.array([[track.pose.translation for track in tracks]]),
            orientation=np.array([turns[:solid]]),
            linear_velocity=linear[None],
            angular_velocity=angular[None],
            finger_position=np.full((1, 2), self._finger),
            finger_velocity=np.full((1, 2), self._finger_speed),
        )
        return self._task.layout.observation(tracked)

    def command(self, action: Floats | None, now: float) -> None:
        """The policy's newest word. None is to stand still, and to keep the grip."""
        self._action, self._commanded = action, now

    def start(self, now: float) -> Motion:
        """The first motion: a hold at the measured pose. No earlier action counts any more."""
        for track in self.tracks.values():
            track.forgive()
        self._check_senses(now)
        self._guard = Guard(self._driver, self.tracks[GRIPPER].pose, self._task.workspace)
        self._action, self._grip, self._moved, self._commanded = None, None, now, now
        return self._in_base(self._guard.motion)

    def check_policy(self, now: float) -> None:
        if not abs(now - self._commanded) <= self._driver.limits.stale:
            raise Fault("the policy's command is stale")

    def move(self, now: float) -> tuple[Motion, Grip | None]:
        """The next motion in the base frame, and a goal for the gripper if it is to change."""
        assert self._guard
        self._check_senses(now)
        self.check_policy(now)
        action, limits = np.zeros(4) if self._action is None else self._action, self._driver.limits
        if not np.isfinite(action).all():
            raise Fault("a command is not finite")
        wish = (self._task.speed or limits.speed) * shortened(action[:3], 1)
        motion = self._guard.step(wish, self.tracks[GRIPPER].pose, now - self._moved)
        self._moved = now
        return self._in_base(motion), self._new_grip(action[3], now)

    def stop(self, now: float) -> Motion | None:
        """A hold at the measured pose or, if that is in doubt, at the last guarded target."""
        guard, self._guard, arm = self._guard, None, self.tracks[GRIPPER]
        if guard is None:
            return None
        return self._in_base(Motion.hold(guard.motion.target if arm.fault(now) else arm.pose))

    def _new_grip(self, action: float, now: float) -> Grip | None:
        gripper = self._driver.gripper
        grip = Grip(gripper.open if action > 0 else gripper.closed, self._driver.limits.grip_force)
        if not action or grip == self._grip or abs(now - self._gripped) < GRIP_PAUSE:
            return None
        self._grip, self._gripped = grip, now
        return grip

    def _check_senses(self, now: float) -> None:
        for track in self.tracks.values():
            if fault := track.fault(now):
                raise Fault(fault)
        if not abs(now - self._felt) <= FINGERS_STALE:
            raise Fault(f"the state of the joint {self._driver.gripper.joint} is stale")

    def _in_base(self, motion: Motion) -> Motion:
        inverse = self._driver.base.pose.inv()
        linear, angular = inverse.rotation.apply([motion.linear, motion.angular])
        return Motion(inverse * motion.target, linear, angular)


def source_frame(name: str) -> str:
    """It has a space, and so is no frame of a driver's."""
    return f"pose of {name}"
