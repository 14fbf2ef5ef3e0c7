"""On a clock of the test's own, so that the times are exact."""

import numpy as np
import pytest

from curious_agent import CuriousError
from curious_agent.goals.layout import ArmLayout
from curious_agent.robot.frames import Frames
from curious_agent.robot.guard import Fault
from curious_agent.robot.robot import Robot, Task, source_frame
from tests.robot.drivers import driver

HALF = np.sqrt(0.5)
TURNED = driver(base={"position": [1.3, 0.25, 0.4], "yaw": 90}, objects={"puck": {"frame": "puck"}})
"""The base's x is the scene's y."""
TASK = Task(ArmLayout(("puck",)), {"puck": (0.1, 0, 0)}, TURNED.workspace.corners, speed=0.2)


class Rig:
    """Everything is told every 0.01 s, unless it is `silent`."""

    def __init__(self):
        self.frames, self.now, self.silent = Frames(), 100.0, set()
        self.robot = Robot(TURNED, TASK, self.frames)
        self.frames.add("base_link", "camera", [0, 0, 1, 1, 0, 0, 0])
        self.poses = {"gripper": [0.5, 0, 0.2, 0, 1, 0, 0], "puck": [0.6, -0.1, -1, 1, 0, 0, 0]}
        self.action, self.age, self.grips = None, 0.0, []
        self.run(0.02)

    def run(self, seconds):
        for _ in range(round(seconds / 0.01)):
            self.now += 0.01
            places = {"gripper": ("base_link", source_frame("gripper")), "puck": ("camera", "puck")}
            for name in places.keys() - self.silent:
                self.frames.add(*places[name], list(self.poses[name]), self.now - self.age)
            if "policy" not in self.silent:
                self.robot.command(self.action, self.now)
            if "fingers" not in self.silent:
                self.robot.feel(0.025, self.now)
            self.robot.sense(self.now)
            if self.robot.moving:
                self.motion, grip = self.robot.move(self.now)
                self.grips += [grip] if grip else []


@pytest.fixture
def rig():
    rig = Rig()
    rig.motion = rig.robot.start(rig.now)
    return rig


def test_poses_come_into_the_scenes_frame_and_give_velocities(rig):
    for _ in range(20):
        rig.poses["gripper"][0] += 0.001
        rig.run(0.01)
    gripper, puck = [1.3, 0.77, 0.6], [1.4, 0.95, 0.4]
    step = [0, 0.1 * 0.04, 0]
    expected = [gripper, puck, np.subtract(puck, gripper), [0.025] * 2, [0, 0, np.pi / 2]]
    expected += [np.negative(step), [0, 0, 0], step, [0, 0]]
    assert rig.robot.observation()[0] == pytest.approx(np.concatenate(expected), abs=1e-6)


def test_the_first_target_is_the_measured_pose_and_actions_go_into_the_base_frame(rig):
    assert np.abs(rig.motion.target.numbers()) == pytest.approx(rig.poses["gripper"])
    rig.action = np.array([0, 0.25, 0, 0])
    rig.run(0.05)
    assert rig.motion.linear == pytest.approx([0.05, 0, 0])
    assert rig.motion.target.translation == pytest.approx([0.50225, 0, 0.2])


@pytest.mark.parametrize("what", ["gripper", "puck", "policy"])
def test_silence_stops_it_after_a_tenth_of_a_second(rig, what):
    rig.action = np.array([0, 1, 0, 0])
    rig.run(0.1)
    rig.silent = {what}
    rig.run(0.09)
    with pytest.raises(Fault, match=f"{what}.* is stale"):
        rig.run(0.02)
    hold = rig.robot.stop(rig.now)
    guarded = rig.motion.target.translation
    assert guarded[0] > 0.51 and not hold.linear.any() and not rig.robot.moving
    assert hold.target.translation == pytest.approx(guarded if what == "gripper" else [0.5, 0, 0.2])


@pytest.mark.parametrize("age", [0.2, -0.2])
def test_poses_with_old_or_future_stamps_are_as_good_as_none(rig, age):
    rig.age = age
    with pytest.raises(Fault, match="its stamp is"):
        rig.run(0.11)


@pytest.mark.parametrize("pose", [[np.nan, 0, 0, 1, 0, 0, 0], [0.6, -0.1, -1, 0, 0, 0, 0]])
def test_so_are_poses_that_make_no_sense(rig, pose):
    rig.poses["puck"] = pose
    with pytest.raises(Fault, match="not finite, or is no rotation"):
        rig.run(0.11)


@pytest.mark.parametrize(
    ("name", "pose"),
    [("gripper", [0.56, 0, 0.2, 0, 1, 0, 0]), ("puck", [0.6, -0.1, -1, HALF, HALF, 0, 0])],
)
def test_a_jump_stops_it_at_once_and_is_never_followed(rig, name, pose):
    rig.poses[name] = pose
    with pytest.raises(Fault, match=f"{name} jumped"):
        rig.run(0.01)
    assert rig.robot.stop(rig.now).target.translation == pytest.approx([0.5, 0, 0.2])


def test_the_gripper_gets_a_goal_only_for_a_change_and_never_above_its_force(rig):
    for action in (None, np.array([0, 0, 0, 1e9]), None, np.array([0, 0, 0, -0.1]), None):
        rig.action = action
        rig.run(0.3)
    assert rig.grips == [(0.05, 70), (0, 70)]


def test_a_scene_with_an_object_that_has_no_track_is_refused():
    with pytest.raises(CuriousError, match=r"lacks objects\.puck"):
        Robot(driver(), TASK, Frames())


def test_frames_are_looked_up_across_branches_and_a_loop_does_no_harm():
    frames = Frames()
    frames.add("root", "a", [1, 0, 0, HALF, 0, 0, HALF], stamp=5)
    frames.add("root", "b", [1, 2, 0, 1, 0, 0, 0], stamp=7)
    pose, stamp = frames.look_up("b", "a")
    assert pose.translation == pytest.approx([2, 0, 0]) and stamp == 5
    frames.add("d", "c", [0, 0, 0, 1, 0, 0, 0])
    frames.add("c", "d", [0, 0, 0, 1, 0, 0, 0])
    with pytest.raises(CuriousError, match="unknown frame"):
        frames.look_up("c", "a")
