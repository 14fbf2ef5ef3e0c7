"""One finely stepped world whose arm takes Cartesian commands, as a real one's controller does."""

import numpy as np
from scipy.spatial.transform import Rotation

from curious_agent.goals.arrays import Floats, shortened
from curious_agent.goals.pose import Pose
from sim_bridge.arm_model import LEAD
from sim_bridge.arm_physics import POINTING_DOWN, ArmPhysics
from sim_bridge.placement import Placement
from sim_bridge.scene import GRIPPER_START, Scene

SUBSTEP = 0.002
"""s."""
DOWN = Rotation.from_quat(POINTING_DOWN, scalar_first=True)
WORLD = np.array([0])


class Cell:
    """All is in the scene's frame, in SI units. The tool's rotation is from pointing down."""

    def __init__(self, scene: Scene, rng: np.random.Generator, tilt: float = 0) -> None:
        """The tool starts turned by `tilt` about the vertical."""
        self._scene, self._rng, self._tilt = scene, rng, tilt
        limited = scene.model_copy(update={"grip_force": 100})  # Until `grip` says otherwise.
        self.physics, self._placement = ArmPhysics(limited, 1, SUBSTEP, 1), Placement(scene)
        self.reset()

    def reset(self) -> None:
        """Put the arm at its start, with its fingers closed, and lay the objects out afresh."""
        origins, solid = self._placement.draw(self._rng, 1).origins, 1 + len(self._scene.objects)
        self._markers = origins[0, solid:]
        self.physics.randomise(WORLD, self._rng)
        self.physics.reset(WORLD, origins[:, 1:solid])
        turn = Rotation.from_euler("z", self._tilt)
        self.target = Pose(np.array(GRIPPER_START), turn)
        self._opening = 0.0
        self.advance(0.3)

    def grip(self, opening: float, force: float) -> None:
        """Send each finger to `opening`, with no more than `force`."""
        self._opening = opening
        self.physics.batch.expand("actuator_forcerange")[:] = -force, force

    def shift_target(self, linear: Floats, angular: Floats, seconds: float) -> None:
        """Follow a twist. The target does not run away from an arm that is blocked."""
        here = self.physics.tracked().position[0, 0]
        position = here + shortened(self.target.translation + linear * seconds - here, LEAD)
        turn = Rotation.from_rotvec(angular * seconds) * self.target.rotation
        self.target = Pose(position, turn)

    def advance(self, seconds: float) -> None:
        turn = (self.target.rotation * DOWN).as_quat(scalar_first=True)
        substeps = round(seconds / SUBSTEP)
        if self.physics.drive(self.target.translation, turn, self._opening, substeps):
            self.reset()

    def poses(self) -> list[Pose]:
        """Of the tool, then of each other thing's origin."""
        tracked = self.physics.tracked()
        tool, *objects = map(Pose.of, np.hstack([tracked.position[0], tracked.orientation[0]]))
        points = self._placement.tracked_points[1:]
        origins = [Pose(o.apply(-p), o.rotation) for o, p in zip(objects, points, strict=False)]
        return [
            Pose(tool.translation, tool.rotation * DOWN.inv()),
            *origins,
            *map(Pose, self._markers),
        ]
