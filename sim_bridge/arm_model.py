"""The MuJoCo model of a scene: the stock Fetch arm, cut down to what moves and touches."""

import mujoco
import numpy as np

from sim_bridge.scene import TABLE_HEIGHT, Scene
from sim_bridge.shapes import Part
from sim_bridge.upstream import FETCH_XML

GRIP_SITE = "robot0:grip"
PALM = "robot0:gripper_link"
FINGERS = ("robot0:r_gripper_finger_link", "robot0:l_gripper_finger_link")
LOCKED_JOINTS = (
    "slide0",
    "slide1",
    "slide2",
    "torso_lift_joint",
    "head_pan_joint",
    "head_tilt_joint",
)
BASE_SHIFT = (0.405, 0.48, 0.0)
"""Where the stock tasks slide the base to, m."""
SENSORS = ("mjSENS_FRAMEPOS", "mjSENS_FRAMEQUAT", "mjSENS_FRAMELINVEL", "mjSENS_FRAMEANGVEL")
"""Read for the gripper and then for each object: 3 + 4 + 3 + 3 numbers."""
STOCK_MASS = 2.0
"""kg. The stock fingers squeeze as hard as suits an object of this mass."""
SLIPPERY = 1e-3
"""The friction of all but the objects. A contact takes the higher of two, and so the object's."""
LEAD = 0.02
"""Where an action is a velocity: how far the target may get ahead of the gripper, m."""
YIELDING = 0.5
"""The impedance of the weld that moves an arm with a limited force. A lower one is unstable."""


def build_model(scene: Scene, substep: float) -> mujoco.MjModel:
    """Compile `scene` with physics steps of `substep` seconds.

    `qpos` holds the arm's seven joints, the two fingers, and a free joint for each object.
    The objects are the last bodies, each with its least mass and friction. No name of the scene's
    gets into the model.
    """
    spec = mujoco.MjSpec.from_file(str(FETCH_XML))
    for stock_body in ("object0", "table0"):
        spec.delete(spec.body(stock_body))
    _simplify_arm(spec)
    low, high = np.column_stack([scene.table.corners, (0, TABLE_HEIGHT)])
    spec.worldbody.add_geom(
        type=mujoco.mjtGeom.mjGEOM_BOX, size=(high - low) / 2, pos=(high + low) / 2
    )
    for geom in spec.geoms:
        geom.friction[0] = SLIPPERY
    if force := scene.grip_force:
        for finger in spec.actuators:
            finger.forcelimited, finger.forcerange = True, (-force, force)
    _track(spec, GRIP_SITE)
    for index, thing in enumerate(scene.objects.values()):
        body = spec.worldbody.add_body()
        body.add_joint(type=mujoco.mjtJoint.mjJNT_FREE, damping=0.01)
        for part in thing.parts:
            geom = _add_part(spec, body, part)
            geom.friction[0] = thing.friction[0]
            _harden(geom, thing.mass[0])
        _track(spec, body.add_site(name=f"object{index}", pos=thing.tracked_point).name)

    spec.compiler.fusestatic = True
    spec.option.timestep = substep
    spec.option.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP  # Resting objects cost nothing.
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_MIDPHASE  # Too few geoms to pay.
    model = spec.compile()
    for index, thing in enumerate(scene.objects.values(), model.nbody - len(scene.objects)):
        model.body_inertia[index] *= thing.mass[0] / model.body_mass[index]
        model.body_mass[index] = thing.mass[0]
    if scene.arm_force:
        _soften_arm(model, scene.arm_force)
    mujoco.mj_setConst(model, mujoco.MjData(model))
    model.eq_data[0, :7] = (0, 0, 0, 0, 0, 0, 1)  # Weld the palm onto the mocap target itself.
    return model


def _simplify_arm(spec: mujoco.MjSpec) -> None:
    """Lock what the stock tasks hold still by damping; let only fingers and palm collide."""
    spec.body("robot0:base_link").pos += BASE_SHIFT
    for joint in LOCKED_JOINTS:
        spec.delete(spec.joint(f"robot0:{joint}"))
    for unused in (*spec.excludes, *spec.cameras, *spec.textures, *spec.meshes):
        spec.delete(unused)
    for material in spec.materials:
        material.textures = [""] * len(material.textures)
    for geom in list(spec.geoms):
        if geom.name == PALM:  # The box around its mesh.
            geom.type, geom.meshname = mujoco.mjtGeom.mjGEOM_BOX, ""
            geom.pos, geom.size = (-0.093, 0, 0), (0.061, 0.063, 0.04)
        if geom.name in (PALM, *FINGERS):
            geom.conaffinity = 0  # They touch the scene, and not each other.
        elif geom.name != "floor0":
            spec.delete(geom)
    # Like a real arm's controller, carry the arm's own weight, so that it does not sag.
    shoulder = spec.body("robot0:shoulder_pan_link")
    for body in (shoulder, *shoulder.find_all(mujoco.mjtObj.mjOBJ_BODY)):
        body.gravcomp = float(body.mass > 0)


def _soften_arm(model: mujoco.MjModel, force: float) -> None:
    """Have the weld pull with `force` at the full lead, and lighten the arm to follow as fast."""
    mass, time_constant = 1 / model.body(PALM).invweight0[0], model.eq_solref[0, 0]
    share = force * time_constant**2 * (1 - YIELDING) / (mass * LEAD)
    model.eq_solimp[0, :2] = YIELDING
    links, joints = model.body_gravcomp > 0, model.dof_bodyid <= model.body(PALM).id
    model.body_mass[links] *= share
    model.body_inertia[links] *= share
    model.dof_armature[joints] *= share
    model.dof_damping[joints] *= share
    model.jnt_stiffness[model.dof_jntid[joints]] *= share


def _add_part(spec: mujoco.MjSpec, body: mujoco.MjsBody, part: Part) -> mujoco.MjsGeom:
    geom = body.add_geom(pos=part.position, quat=part.quaternion)
    if part.shape == "hull":
        mesh = spec.add_mesh(name=f"hull{len(spec.meshes)}", uservert=np.ravel(part.vertices))
        geom.type, geom.meshname = mujoco.mjtGeom.mjGEOM_MESH, mesh.name
    else:
        geom.type = getattr(mujoco.mjtGeom, f"mjGEOM_{part.shape.upper()}")
        geom.size = part.half_sizes
    if part.share:
        geom.mass = part.share
    return geom


def _harden(geom: mujoco.MjsGeom, mass: float) -> None:
    """Contacts give in proportion to 1 / mass, so fingers would close through a light object."""
    if mass < STOCK_MASS:
        geom.solimp[:2] = 1 - (1 - geom.solimp[:2]) * mass / STOCK_MASS
        geom.priority = 1  # Its own numbers count, not the mean with the other geom's.


def _track(spec: mujoco.MjSpec, site: str) -> None:
    for sensor in SENSORS:
        kind = getattr(mujoco.mjtSensor, sensor)
        spec.add_sensor(type=kind, objtype=mujoco.mjtObj.mjOBJ_SITE, objname=site)
