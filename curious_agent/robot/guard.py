"""The one way from a wish to a command for the arm. All is in the scene's frame, in SI units."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Floats, shortened
from curious_agent.goals.modules import distance
from curious_agent.goals.pose import Pose
from curious_agent.robot.driver import Driver

ALIGNED, ASKEW = 0.1, 0.3
"""rad from the tool's orientation: at most the first to start, and the second to go on."""
OVERSHOOT = 0.02
"""m. An arm that is further outside the workspace is not following its commands."""
LONGEST_TICK = 0.02
"""s. After a longer pause, the target does not make up for lost time."""
TAUT = 50
"""1/s. A target's speed, for each metre of lead that it has left."""
TURN_GAIN = 2
"""1/s. A twist's angular speed, for each radian that the tool is off."""


class Fault(CuriousError):
    """A reason why the arm must not move."""


class Motion(NamedTuple):
    """A driver gets either the target or the two velocities."""

    target: Pose
    linear: Floats
    angular: Floats

    @classmethod
    def hold(cls, pose: Pose) -> "Motion":
        return cls(pose, np.zeros(3), np.zeros(3))


class Guard:
    """For one spell of motion. It begins at rest, with the measured pose as its target."""

    def __init__(self, driver: Driver, measured: Pose, region: Floats) -> None:
        """The arm is steered to keep to `region` (2, 3) too, as far as that is in the workspace."""
        self._driver, self._limits, self._box = driver, driver.limits, driver.workspace.corners
        self._region = region.clip(*self._box)
        self._check(measured, margin=0, angle=ALIGNED)
        self.motion = Motion.hold(measured)

    def step(self, wish: Floats, measured: Pose, seconds: float) -> Motion:
        """The command for the next `seconds`, as near to the velocity `wish` as is safe."""
        if not (np.isfinite(wish).all() and np.isfinite(seconds)):
            raise Fault("a command is not finite")
        self._check(measured, min(OVERSHOOT, self._limits.lead), ASKEW)
        limits, last, seconds = self._limits, self.motion, float(np.clip(seconds, 0, LONGEST_TICK))
        here = measured.translation
        change = self._tamed(wish, here) - last.linear
        linear = last.linear + shortened(change, limits.acceleration * seconds)
        if self._driver.arm.command == "twist":
            angular = shortened(TURN_GAIN * self._way_round(measured), limits.angular_speed)
            self.motion = Motion(measured, linear, angular)
            return self.motion

        # From the box's point nearest the arm, any way to a point in the box stays inside.
        inside = here.clip(*self._box)
        way = (last.target.translation + linear * seconds).clip(*self._box) - inside
        position = inside + shortened(way, limits.lead - float(distance(inside, here)))
        turn = shortened(self._way_round(last.target), limits.angular_speed * seconds)
        rotation = Rotation.from_rotvec(turn) * last.target.rotation
        target = Pose(position, rotation)
        self.motion = Motion(target, linear, np.zeros(3))
        return self.motion

    def _tamed(self, wish: Floats, here: Floats) -> Floats:
        """Slowed in good time for the walls, and for the end of the lead."""
        limits, by_pose = self._limits, self._driver.arm.command == "pose"
        if not wish.any():
            return wish
        ahead = self.motion.target.translation if by_pose else here
        braking = max(limits.speed / limits.acceleration, 0 if by_pose else 2 * limits.stale)
        wish = shortened(wish.clip(-1e3, 1e3), limits.speed)
        if lead := float(distance(ahead, here)):
            along = (ahead - here) / lead
            wish = wish - along * max(float(wish @ along) - TAUT * (limits.lead - lead), 0)
        return shortened(wish.clip(*(self._region - ahead) / braking), limits.speed)

    def _way_round(self, pose: Pose) -> Floats:
        """The rotation vector from `pose` to the tool's orientation."""
        return np.asarray((self._driver.tool * pose.rotation.inv()).as_rotvec())

    def _check(self, measured: Pose, margin: float, angle: float) -> None:
        here = measured.translation
        if not distance(here, here.clip(*self._box)) <= margin:
            raise Fault(f"the arm is outside the workspace, at {here.round(3).tolist()}")
        if not (off := np.linalg.norm(self._way_round(measured))) <= angle:
            raise Fault(f"the tool is {off:.2f} rad from its orientation, and may be {angle}")
