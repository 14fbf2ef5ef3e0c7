"""robot_bridge against the stand-in driver. tests/robot has how soon it stops."""

import pytest

pytest.importorskip("curious_ros", reason="the workspace is not sourced, as `make test` does")

import shutil
from contextlib import contextmanager

import numpy as np
from control_msgs.action import GripperCommand
from curious_msgs.action import AchieveGoal
from geometry_msgs.msg import PoseStamped, TwistStamped
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool

from benchmarks.session import nodes_of
from curious_agent import CuriousError
from curious_agent.app.graph import Graph, node_entry
from curious_agent.app.stack import start_node
from curious_agent.robot.driver import SHIPPED, read_driver
from curious_agent.runs import storage
from curious_ros import geometry
from curious_ros.link import LATCHED
from tests.processes import DEADLINE, finish, press_ctrl_c, run
from tests.robot.drivers import driver_file
from tests.ros.stacks import stack

Result = AchieveGoal.Result
TARGET = "cartesian_motion_controller/target_frame"
FAR = ("reach", (1.2, 0.9, 0.7))
PATIENT = {"limits": {"stale": 0.5}}
"""So that a busy machine causes no stop of its own."""


@contextmanager
def dry_run(namespace, driver, run, *flags):
    with stack(namespace, "--driver", driver, "--run", run, "--stand-in", *flags) as process:
        yield process


def true_grip_point(user):
    """A function that gives it, from the stand-in's joints, which have no noise and no delay."""
    frames = geometry.listen_to_tf(user.node)
    return lambda: frames.look_up("fetch/grip", "scene").pose.translation


def test_nothing_moves_before_activation_or_after_any_stop(user, tmp_path, namespace, steered):
    targets, fingers = (
        user.listen(PoseStamped, TARGET, 100),
        user.listen(JointState, "joint_states"),
    )
    grips = user.listen(
        GripperCommand.Impl.GoalStatusMessage, "gripper_controller/gripper_cmd/_action/status", 10
    )
    box = user.listen(PoseStamped, "tracker/box")

    def stopped_by(cause, words, goal=("box", (-0.1, 0, 0), "scene/box", 100)):
        user.trigger("reset_scene")
        user.idle(0.3)
        user.activate()
        user.send_goal(*goal)
        user.idle(0.3)
        grips.clear()
        cause()
        user.says("robot_bridge", words)
        user.idle(0.3)
        sent = len(targets)
        user.idle(0.3)
        assert len(targets) == sent and not grips and user.robot_state() == "inactive"

    def jump():
        message = box[-1]
        message.pose.position.x += 0.2
        for _ in range(5):
            message.header.stamp = user.link.stamp()
            tracker.publish(message)
            user.idle(0.01)

    with dry_run(namespace, driver_file(tmp_path, **PATIENT), steered) as process:
        user.await_states()
        assert "not active" in user.achieve(*FAR).message
        invalid = ChangeState.Request(transition=Transition(id=Transition.TRANSITION_DEACTIVATE))
        assert not user.call("robot_bridge/change_state", ChangeState, invalid).success
        assert user.robot_state() == "inactive" and not targets
        user.activate()
        assert user.achieve(*FAR).outcome == Result.REACHED
        assert max(m.position[0] for m in fingers if m.name == ["finger_joint"]) > 0.02
        user.switch("deactivate")

        estop, tracker = (
            user.publisher(Bool, "estop", LATCHED),
            user.publisher(PoseStamped, "tracker/box"),
        )
        stopped_by(lambda: estop.publish(Bool(data=True)), "stopped: estop")
        with pytest.raises(CuriousError, match="estop is on"):
            user.switch("activate")
        estop.publish(Bool(data=False))
        user.idle(0.3)
        assert user.robot_state() == "inactive"
        stopped_by(jump, "box jumped")
        stopped_by(nodes_of(process)["stand_in"].suspend, "is stale")
        nodes_of(process)["stand_in"].resume()
        stopped_by(nodes_of(process)["policy"].kill, "stopped: the policy")
        press_ctrl_c(process)
        status, output = finish(process)
    assert status == 0 and "Traceback" not in output


@pytest.mark.parametrize("tilt", [0.15, 0.06])
def test_a_rotated_tool_is_refused_or_turned_gently(
    user, tmp_path, namespace, sourced, steered, tilt
):
    driver, targets = driver_file(tmp_path, **PATIENT), user.listen(PoseStamped, TARGET, 100)
    measured = user.listen(PoseStamped, "cartesian_motion_controller/current_pose", 100)

    def refusal():
        """Until the driver has been discovered, that is the reason."""
        with pytest.raises(CuriousError) as error:
            user.switch("activate")
        return str(error.value)

    options = {"driver": str(driver), "run": str(steered), "tilt": tilt}
    stand_in = start_node(
        node_entry(Graph(namespace=namespace), "stand_in", options), sourced, tmp_path
    )
    try:
        with stack(namespace, "--driver", driver, "--run", steered):
            user.await_states()
            user.until(lambda: len(measured) > 30)
            if tilt > 0.1:
                assert any("the tool is 0.1" in refusal() for _ in range(DEADLINE))
                assert not targets
                return
            user.activate()
            user.until(lambda: len(targets) > 30)
    finally:
        stand_in.terminate()
        stand_in.wait(DEADLINE)
    first, last, *seen = (
        geometry.pose_numbers(m.pose.position, m.pose.orientation)
        for m in (targets[0], targets[-1], *measured)
    )
    assert np.abs(np.abs(seen) - np.abs(first)).max(axis=1).min() < 1e-9
    assert np.abs(last[3:]) == pytest.approx([0, 1, 0, 0], abs=1e-6) and last[:3] == pytest.approx(
        first[:3]
    )


@pytest.mark.parametrize("name", SHIPPED)
def test_if_the_bridge_is_killed_the_arm_soon_stands_and_stays(user, namespace, steered, name):
    arm, grip_point = read_driver(name).arm, true_grip_point(user)
    by_twist = arm.command == "twist"
    commands = user.listen(TwistStamped if by_twist else PoseStamped, arm.topic)

    def under_way():
        user.trigger("reset_scene")
        user.idle(0.3)
        user.activate()
        start, ending = grip_point(), user.send_goal(*FAR).get_result_async()
        user.until(lambda: ending.done() or np.linalg.norm(grip_point() - start) > 0.08)
        return not ending.done()

    with dry_run(namespace, name, steered) as process:
        user.await_states()
        bridge = nodes_of(process)["robot_bridge"]
        # On a busy machine, these files stop the arm by themselves.
        assert any(under_way() for _ in range(10))
        before = grip_point()
        bridge.kill()
        user.idle(0.5)
        commands.clear()
        user.statuses.clear()
        user.says("robot_bridge", "inactive")
        user.idle(0.5)
        travelled = np.linalg.norm(grip_point() - before)
    assert 0.002 < travelled <= (0.05 if by_twist else 0.02) and not commands


def test_training_goes_on_from_the_robots_episodes_with_a_reset_before_each(
    user, tmp_path, namespace, steered
):
    folder, box = (
        shutil.copytree(steered, tmp_path / "run"),
        user.listen(PoseStamped, "tracker/box"),
    )
    driver = driver_file(tmp_path, limits={"stale": 0.5, "jump": 0.5})

    def stopped():
        return "stopped" in user.statuses["robot_bridge"].message

    with dry_run(namespace, driver, folder, "--mode", "train", "--steps", 1000) as process:
        for _ in range(5):  # A node that joins late, or a knock to the hook, stops the arm.
            user.activate()
            user.until(lambda: "robot_bridge" in user.statuses)
            user.until(lambda: process.poll() is not None or stopped())
            if process.poll() is not None:
                break
        status, output = finish(process)
    assert status == 0 and "Reached the step limit after 1,000 steps" in output
    header, arrays = storage.load(folder / "checkpoint.safetensors")
    assert header["diverged"] == 0 and arrays["learner.replay.added"] == 8 + 2
    places = np.array([geometry.xyz(message.pose.position) for message in box])
    assert (np.linalg.norm(np.diff(places, axis=0), axis=1) > 0.03).sum() >= 2


def test_a_driver_file_without_limits_ends_the_graph(sourced, tmp_path, namespace, steered):
    (path := tmp_path / "mine.yaml").write_text(
        SHIPPED["moveit-servo"].read_text().partition("limits:")[0]
    )
    result = run("stack", "--driver", path, "--run", steered, "--namespace", namespace)
    assert result.returncode == 1 and "limits: this is required" in result.stderr
