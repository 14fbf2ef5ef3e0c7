"""Many copies of an arm scene, stepped in one call."""

import math

import mujoco
import numpy as np
from mujoco.batch import Batch

from curious_agent.goals.arrays import Bools, Floats, Ints, shortened
from curious_agent.goals.layout import CONTROL_PERIOD, Tracked
from sim_bridge import stepping
from sim_bridge.arm_model import GRIP_SITE, LEAD, build_model
from sim_bridge.scene import GRIPPER_START, Scene

DEFAULT_SUBSTEP = 0.005
"""s. Longer ones make contacts bouncy enough to change a policy's success."""
LONGEST_SUBSTEP = 0.01
"""s. Half the time constant of the weld that moves the arm."""
ACTION_SIZE = 4
TARGET_STEP = 0.05
"""How far a unit action puts the target from the gripper, m."""
POINTING_DOWN = (math.sqrt(0.5), 0.0, math.sqrt(0.5), 0.0)
FINGERS = slice(7, 9)
OBJECTS = slice(9, None)
CURRENT = mujoco.mjtStage.mjSTAGE_VEL
"""The stage to compute after a change, so that the sensors describe the new state."""


class ArmPhysics:
    def __init__(self, scene: Scene, worlds: int, substep: float, threads: int) -> None:
        """`substep` is in seconds. `threads` changes only the speed; 0 uses every core."""
        self._substeps = stepping.substeps_in(CONTROL_PERIOD, substep, LONGEST_SUBSTEP)
        model = build_model(scene, substep)
        self._workspace, self._objects = scene.workspace.corners, list(scene.objects.values())
        self._speed = scene.gripper_speed
        # The target is the palm's. Pointing down, the palm is this far above the grip point.
        self._palm_offset = np.array([0, 0, model.site(GRIP_SITE).pos[0]])
        self._home = self._settle_at_start(build_model(scene, 0.002))
        self.batch = Batch(model, worlds, threads, persistent=True)
        self._qpos, self._qvel, self._ctrl = self.batch.qpos, self.batch.qvel, self.batch.ctrl
        self._target = self.batch.mocap_pos[:, 0]
        self._sensors = self.batch.sensordata.reshape(worlds, 1 + len(scene.objects), -1)

    def randomise(self, worlds: Ints, rng: np.random.Generator) -> None:
        """Draw each mass and friction that the scene gives as a range. Call before `reset`."""
        model, expand = self.batch.model, self.batch.expand
        for body, thing in enumerate(self._objects, model.nbody - len(self._objects)):
            if np.ptp(thing.friction):
                geoms = np.flatnonzero(model.geom_bodyid == body)
                expand("geom_friction")[worlds[:, None], geoms, 0] = rng.uniform(
                    *thing.friction, (len(worlds), 1)
                )
            if np.ptp(thing.mass):
                masses = expand("body_mass")[worlds, body] = rng.uniform(*thing.mass, len(worlds))
                inertia = model.body_inertia[body] / model.body_mass[body]
                expand("body_inertia")[worlds, body] = masses[:, None] * inertia
        if any(np.ptp(thing.mass) for thing in self._objects):
            self.batch.set_const(worlds)
            expand("eq_data")[worlds] = model.eq_data  # That has moved the weld on the palm.

    def reset(self, worlds: Ints, origins: Floats) -> None:
        """Give `worlds` a fresh state, with their objects at `origins` (len(worlds), O, 3)."""
        self.batch.reset(worlds, stage=mujoco.mjtStage.mjSTAGE_NONE)
        upright = np.broadcast_to([1.0, 0, 0, 0], (*origins.shape[:2], 4))
        self._qpos[worlds, : OBJECTS.start] = self._home
        self._qpos[worlds, OBJECTS] = np.dstack([origins, upright]).reshape(len(worlds), -1)
        self._target[worlds] = GRIPPER_START + self._palm_offset
        self.batch.mocap_quat[worlds] = POINTING_DOWN
        self.batch.forward(worlds, stage=CURRENT)

    def step(self, actions: Floats, worlds: Bools) -> Bools:
        """Advance `worlds` by one control period. Returns which diverged and need a reset."""
        grip, way = self._sensors[:, 0, :3], TARGET_STEP * actions[:, :3]
        if self._speed:
            way = self._speed * CONTROL_PERIOD * shortened(actions[:, :3], 1)
            way = shortened(self._target - self._palm_offset - grip + way, LEAD)
        self._target[worlds] = (grip + way).clip(*self._workspace)[worlds] + self._palm_offset
        self._ctrl[:] = self._qpos[:, FINGERS] + actions[:, 3:]
        return stepping.step(self.batch, worlds, self._substeps, CURRENT)

    def standing_still(self) -> Floats:
        """(W, 3): the actions that leave the targets where they are."""
        way = self._target - self._palm_offset - self._sensors[:, 0, :3]
        return np.asarray(0 * way if self._speed else way / TARGET_STEP)

    def drive(self, grip: Floats, turn: Floats, opening: float, substeps: int) -> bool:
        """Send every gripper to one pose, and each finger to `opening`. True if one diverged."""
        way = np.empty(3)
        mujoco.mju_rotVecQuat(way, np.array([self._palm_offset[2], 0, 0]), turn)
        self._target[:], self.batch.mocap_quat[:], self._ctrl[:] = grip - way, turn, opening
        return bool(
            stepping.step(self.batch, np.full(len(self._qpos), True), substeps, CURRENT).any()
        )

    def joints(self) -> Floats:
        """(W, 9): the positions of the arm's joints, then of the fingers'."""
        return np.asarray(self._qpos[:, : OBJECTS.start])

    def tracked(self) -> Tracked:
        """Views of the present state, valid until the next step or reset."""
        sensors = self._sensors
        return Tracked(
            position=sensors[..., :3],
            orientation=sensors[..., 3:7],
            linear_velocity=sensors[..., 7:10],
            angular_velocity=sensors[..., 10:],
            finger_position=self._qpos[:, FINGERS],
            finger_velocity=self._qvel[:, FINGERS],
        )

    def _settle_at_start(self, model: mujoco.MjModel) -> Floats:
        """The joint positions that the arm comes to when it is sent to the gripper's start."""
        model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT
        data = mujoco.MjData(model)
        data.mocap_pos[0] = GRIPPER_START + self._palm_offset
        data.mocap_quat[0] = POINTING_DOWN
        mujoco.mj_step(model, data, nstep=500)
        return np.array(data.qpos[: OBJECTS.start])
