"""What stands between the simulation and a real arm: `hook-real`, the URDF and the cell."""

import io

import mujoco
import numpy as np
import pytest
import yourdfpy
from scipy.spatial.transform import Rotation

from curious_agent.goals.pose import Pose
from sim_bridge.arm import ArmVectorEnv
from sim_bridge.arm_model import GRIP_SITE, build_model
from sim_bridge.arm_physics import ArmPhysics
from sim_bridge.cell import Cell
from sim_bridge.scene import GRIPPER_START
from sim_bridge.scene_file import read_scene
from sim_bridge.urdf import arm_links, urdf_text


def test_hook_real_is_light_and_varied():
    scene = read_scene("hook-real")
    for thing in scene.objects.values():
        assert thing.mass[0] < thing.mass[1] <= 0.5 and np.ptp(thing.friction)
    assert scene.sensor_noise and np.ptp(scene.action_delay)


def test_its_gripper_keeps_its_speed_and_its_force():
    envs = ArmVectorEnv("hook-real", 4)
    envs.reset(seed=0)
    path = []
    for _ in range(25):
        envs.step(np.tile([-1, 1, 1, 1], (4, 1)))
        path.append(envs.physics.tracked().position[:, 0].copy())
        assert np.abs(envs.physics.batch.actuator_force).max() <= 70
    speeds = np.linalg.norm(np.diff(path, axis=0), axis=-1) / 0.04
    assert speeds.max() < 0.21 and speeds[-1] == pytest.approx(0.2, abs=0.005)


@pytest.mark.parametrize("force", [50, 100, 400])
def test_an_arm_that_presses_on_an_object_keeps_to_its_force(force):
    scene = read_scene("hook-real").model_copy(update={"arm_force": force})
    physics = ArmPhysics(scene, 1, 0.002, 1)
    physics.reset(np.array([0]), np.array([[[*GRIPPER_START[:2], 0.425], [2, 0.5, 0.42]]]))
    for _ in range(40):
        physics.step(np.array([[0, 0, -1, -1]]), np.array([True]))
    model = physics.batch.model
    data = mujoco.MjData(model)
    for name in ("qpos", "qvel", "ctrl", "mocap_pos", "mocap_quat"):
        getattr(data, name)[:] = getattr(physics.batch, name)[0]
    mujoco.mj_forward(model, data)
    assert np.linalg.norm(data.efc_force[:3]) == pytest.approx(force, rel=0.25)


def test_the_urdf_and_the_transforms_agree_with_mujoco():
    model, rng = build_model(read_scene("pick"), 0.002), np.random.default_rng(0)
    data, links = mujoco.MjData(model), arm_links()
    robot = yourdfpy.URDF.load(
        io.BytesIO(urdf_text().encode()), filename_handler=lambda fname: fname[len("file://") :]
    )
    assert robot.validate() and len(robot.scene.geometry) == sum(len(e.visuals) for e in links)
    moving = [link for link in links if link.joint]
    for _ in range(5):
        data.qpos[:9] = rng.uniform(-1, 1, 9) * ([1.2] * 7 + [0.02] * 2) + ([0] * 7 + [0.025] * 2)
        mujoco.mj_kinematics(model, data)
        joints = dict(zip((link.joint.name for link in moving), data.qpos, strict=False))
        robot.update_cfg(joints)
        poses = {"": Pose()}
        for link in links:
            own = link.pose(joints[link.joint.name]) if link.joint else link.origin
            pose = poses[link.name] = poses[link.parent] * Pose.of(own)
            matrix = robot.get_transform(link.name)
            assert matrix[:3, 3] + links[0].origin[:3] == pytest.approx(pose.translation, abs=1e-6)
            assert matrix[:3, :3] == pytest.approx(pose.rotation.as_matrix(), abs=1e-6)
        for link in moving:
            body = data.body(link.name.replace("fetch/", "robot0:"))
            assert poses[link.name].translation == pytest.approx(body.xpos)
            assert poses[link.name].rotation.as_matrix().ravel() == pytest.approx(body.xmat)
        assert poses["fetch/grip"].translation == pytest.approx(data.site(GRIP_SITE).xpos)


def test_the_cell_starts_tilted_and_goes_where_it_is_sent():
    cell = Cell(read_scene("hook-real"), np.random.default_rng(0), tilt=0.3)
    assert cell.poses()[0].rotation.as_rotvec() == pytest.approx([0, 0, 0.3], abs=0.01)
    cell.target = Pose(np.array([1.3, 0.7, 0.6]), Rotation.from_rotvec([0.1, 0, 0]))
    cell.advance(0.5)
    assert cell.poses()[0].numbers() == pytest.approx(cell.target.numbers(), abs=0.002)
