"""Calling the skills of a running graph."""

import pytest

pytest.importorskip("curious_ros", reason="the workspace is not sourced, as `make test` does")

import numpy as np
from curious_msgs.action import AchieveGoal
from geometry_msgs.msg import PoseStamped
from rcl_interfaces.srv import DescribeParameters, GetParameters, SetParameters
from rclpy.parameter import Parameter

from benchmarks.session import nodes_of
from curious_agent.runs import storage
from curious_agent.runs.config import Config, flattened
from curious_ros.geometry import xyz
from tests.processes import finish, press_ctrl_c, run
from tests.ros.stacks import stack, training
from tests.ros.user import User

Result = AchieveGoal.Result


@pytest.fixture(scope="module")
def served(ros, steered):
    namespace = f"/served_{steered.parent.name.replace('-', '_')}"
    user = User(namespace)
    with user.link, stack(namespace, "hook-real", "--mode", "serve", "--run", steered) as process:
        user.await_states()
        assert set(nodes_of(process)) == {"sim_bridge", "policy"}
        yield user
        process.terminate()
        status, output = finish(process)
        assert status == 0 and "Traceback" not in output


@pytest.fixture
def caller(served):
    served.trigger("reset_scene")
    served.idle(0.2)
    return served


def test_a_goal_is_reached_with_feedback_and_then_the_arm_stands_still(caller):
    feedback, poses = [], caller.listen(PoseStamped, "gripper/pose")
    result = caller.achieve("reach", (1.25, 0.85, 0.65), "world", on_feedback=feedback.append)
    assert result.outcome == Result.REACHED and result.distance < 0.05
    assert feedback[0].distance > 0.15 > feedback[-1].distance and feedback[0].plan == ["reach"]
    caller.idle(0.5)
    stood = xyz(poses[-1].pose.position)
    caller.idle(0.5)
    assert xyz(poses[-1].pose.position) == pytest.approx(stood, abs=1e-4)
    assert np.linalg.norm(np.subtract(stood, (1.25, 0.85, 0.65))) < 0.05


def test_a_goal_in_an_objects_frame_goes_through_the_plan_and_times_out(caller):
    feedback, hook = [], caller.listen(PoseStamped, "hook/pose")
    caller.until(lambda: hook)
    result = caller.achieve("box", (-0.1, 0, 0), "scene/box", 0.5, feedback.append)
    assert result.outcome == Result.TIMED_OUT and result.distance == pytest.approx(0.1, abs=0.015)
    assert feedback[0].plan == ["reach", "hook", "box"] and feedback[0].module == "reach"
    assert xyz(feedback[0].sub_goal.point) == pytest.approx(xyz(hook[0].pose.position), abs=0.015)


def test_a_goal_is_pre_empted_or_cancelled_but_not_by_one_that_is_rejected(caller):
    first = caller.send_goal("box", (-0.1, 0, 0), "scene/box", 100)
    second = caller.send_goal("box", (-0.12, 0, 0), "scene/box", 100)
    assert caller.result(first).outcome == Result.PRE_EMPTED
    for goal, reason in [
        (("raech", (1.3, 0.7, 0.6)), "did you mean 'reach'"),
        (("reach", (1.3, 0.7, 0.6), "map"), "unknown frame 'map'"),
        (("reach", (1.3, 0.7, 0.6), ""), "unknown frame ''"),
        (("reach", (1.3, 0.7, 0.9)), "outside the region"),
        (("reach", (1.3, np.nan, 0.6)), "outside the region"),
        (("reach", (1.3, 0.7, 0.6), "scene", np.nan), "the timeout"),
    ]:
        result = caller.achieve(*goal)
        assert result.outcome == Result.REJECTED and reason in result.message
    caller.cancel(second)
    assert caller.result(second).outcome == Result.CANCELLED


def test_a_reset_interrupts_a_goal(caller):
    handle = caller.send_goal("box", (-0.1, 0, 0), "scene/box", 100)
    caller.idle(0.1)
    caller.trigger("reset_scene")
    assert caller.result(handle).outcome == Result.INTERRUPTED


def test_the_call_command(caller):
    def call(*words):
        return run("call", "--namespace", caller.node.get_namespace(), *words)

    assert "plan reach > hook > box, goals from" in call("skills").stdout
    assert "reached, within" in call("achieve", "reach", 1.3, 0.7, 0.6).stdout
    refused = call("achieve", "reach", -0.1, 0, 0)
    assert refused.returncode == 1 and "the goal [-0.1, 0.0, 0.0] is outside" in refused.stderr


def test_training_beside_it_is_paused_saved_and_described(served, user, tmp_path, namespace):
    def saved_steps():
        return storage.load(tmp_path / "run/checkpoint.safetensors").header["steps"]

    with training(tmp_path, namespace) as (process, _):
        assert [skill.name for skill in user.skills()] == ["reach", "hook", "box"]
        user.trigger("pause")
        user.says("learner", "paused")
        paused = saved_steps()
        served.trigger("reset_scene")
        served.idle(0.2)
        assert served.achieve("reach", (1.3, 0.7, 0.6)).outcome == Result.REACHED
        assert f"{paused:,} steps" in user.trigger("save") and paused >= 1000
        user.trigger("resume")
        user.until(
            lambda: (
                "sim_bridge" in user.statuses
                and any(
                    each.key == "states rate (Hz)" and float(each.value) > 0
                    for each in user.statuses["sim_bridge"].values
                )
            )
        )
        while f"{paused:,} steps" in user.trigger("save"):
            user.idle(0.1)
        assert saved_steps() > paused

        names = list(flattened(Config().model_dump()))
        request = DescribeParameters.Request(names=names)
        described = user.call("learner/describe_parameters", DescribeParameters, request)
        by_name = {each.name: each for each in described.descriptors}
        assert list(by_name) == names and all(each.description for each in by_name.values())
        assert by_name["learner.width"].additional_constraints == "at least 1, at most 4096"
        request = GetParameters.Request(names=["learner.width"])
        assert (
            user.call("learner/get_parameters", GetParameters, request).values[0].integer_value
            == 32
        )
        request = SetParameters.Request(parameters=[Parameter("seed", value=3).to_parameter_msg()])
        assert not user.call("learner/set_parameters", SetParameters, request).results[0].successful
        press_ctrl_c(process)
        assert finish(process)[0] == 0
