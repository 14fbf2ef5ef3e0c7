"""The tree of frames that /tf tells of, as of its newest messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from curious_agent.errors import CuriousError
from curious_agent.goals.pose import Pose


class Reading(NamedTuple):
    pose: Pose
    stamp: float
    """s, of the oldest moving link on the way. Infinite if all are static."""


@dataclass
class _Link:
    parent: str
    numbers: Sequence[float]
    stamp: float

    @cached_property
    def pose(self) -> Pose:
        """Worked out only on demand, since drivers publish far more than is looked up."""
        if not (
            np.isfinite(self.numbers).all() and abs(np.linalg.norm(self.numbers[3:]) - 1) < 0.01
        ):
            raise CuriousError(f"a pose in {self.parent!r:.80} is not finite, or is no rotation")
        return Pose.of(self.numbers)


class Frames:
    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}

    def add(self, parent: str, child: str, pose: Sequence[float], stamp: float = np.inf) -> None:
        """`pose` is x, y, z in m, then a quaternion w, x, y, z. A static one has no `stamp`."""
        self._links[child] = _Link(parent, pose, stamp)

    def stamp(self, frame: str, base: str) -> float:
        """That of `look_up`, for much less work."""
        return min((link.stamp for way in self._ways(frame, base) for link in way), default=np.inf)

    def look_up(self, frame: str, base: str) -> Reading:
        """Where `frame` is in `base`."""
        up, down = self._ways(frame, base)
        pose = Pose()
        for step in [link.pose for link in up] + [link.pose.inv() for link in reversed(down)]:
            pose = step * pose
        return Reading(pose, self.stamp(frame, base))

    def _ways(self, frame: str, base: str) -> tuple[list[_Link], list[_Link]]:
        """From each of the two up to the nearest frame that they share."""
        ours, theirs = self._ancestry(frame), self._ancestry(base)
        for height, name in enumerate(ours):
            if name in theirs:
                up, down = ours[:height], theirs[: theirs.index(name)]
                return [self._links[each] for each in up], [self._links[each] for each in down]
        raise CuriousError(f"unknown frame {ours[-1]!r:.80}: no transform joins it to {base!r}")

    def _ancestry(self, frame: str) -> list[str]:
        names = [frame]
        while (link := self._links.get(names[-1])) and link.parent not in names:
            names.append(link.parent)
        return names
