"""Following things by their poses: what to believe, how fast they move, and when to worry."""

from collections import deque

import numpy as np

from curious_agent.goals.arrays import Floats
from curious_agent.goals.modules import distance
from curious_agent.goals.pose import Pose
from curious_agent.robot.driver import Limits
from curious_agent.robot.frames import Reading

VELOCITY_WINDOW = 0.09
"""s. A shorter one passes on more of the noise, and a longer one lags more."""
LARGEST_TURN = 0.5
"""rad. More between two readings is a jump, as when a tracker takes a marker the wrong way up."""


class Track:
    """One thing, in the scene's frame. Times are in s, on the clock of the stamps."""

    def __init__(self, name: str, limits: Limits) -> None:
        self._name, self._limits = name, limits
        self._readings: deque[Reading] = deque()
        self._heard = -np.inf
        self._jump: str | None = None
        self.complaint = "nothing has come"
        """Why the newest reading was not taken, if it was not."""

    @property
    def pose(self) -> Pose:
        return self._readings[-1].pose if self._readings else Pose()

    def wants(self, stamp: float, now: float) -> bool:
        """Whether a reading is news. One that is repeated, or late, keeps no track alive."""
        if self._readings and stamp == self._readings[-1].stamp:
            return False
        if not abs(now - stamp) <= self._limits.stale:
            self.complaint = f"its stamp is {now - stamp:.2f} s old"
            return False
        return self.is_stale(now) or stamp > self._readings[-1].stamp

    def add(self, reading: Reading, now: float) -> None:
        if self.is_stale(now):
            self._readings.clear()
        else:
            leap = distance(reading.pose.translation, self.pose.translation)
            turn = (reading.pose.rotation * self.pose.rotation.inv()).magnitude()
            if leap > self._limits.jump or turn > LARGEST_TURN:
                self._jump = f"the track of {self._name} jumped by {leap:.2f} m and {turn:.1f} rad"
                self._readings.clear()
        self._readings.append(reading)
        while len(self._readings) > 2:
            if reading.stamp - self._readings[1].stamp < VELOCITY_WINDOW:
                break
            self._readings.popleft()
        self._heard, self.complaint = now, "nothing newer has come"

    def velocities(self) -> Floats:
        """(2, 3): linear in m/s, and angular in rad/s."""
        if len(self._readings) < 2:
            return np.zeros((2, 3))
        (old, then), (new, now) = self._readings[0], self._readings[-1]
        turn = (new.rotation * old.rotation.inv()).as_rotvec()
        return np.array([(new.translation - old.translation) / (now - then), turn / (now - then)])

    def fault(self, now: float) -> str | None:
        """A jump is one until it is forgiven."""
        if self.is_stale(now):
            return f"the track of {self._name} is stale: {self.complaint}"
        return self._jump

    def forgive(self) -> None:
        self._jump = None

    def is_stale(self, now: float) -> bool:
        return not abs(now - self._heard) <= self._limits.stale
