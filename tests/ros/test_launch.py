"""The launch file, through the real `ros2 launch`."""

from importlib.util import find_spec

import pytest

from benchmarks.session import nodes_of
from tests.processes import (
    finish,
    metrics,
    policy_bytes,
    press_ctrl_c,
    small_config,
    started,
    wait_until,
)
from tests.robot.drivers import driver_file

pytestmark = pytest.mark.skipif(
    find_spec("launch_ros") is None, reason="launch_ros is not installed; source ROS 2 Jazzy"
)


@pytest.fixture
def launch(tmp_path, sourced, namespace):
    def start(file="sim.launch.py", **arguments):
        arguments |= (
            {}
            if "mode" in arguments or "driver" in arguments
            else {"config": small_config(tmp_path)}
        )
        arguments["namespace"] = namespace
        command = ["ros2", "launch", "curious_agent", file]
        command += [f"{name}:={value}" for name, value in arguments.items()]
        return started(*command, env=sourced | {"ROS_LOG_DIR": str(tmp_path)}, cwd=tmp_path)

    return start


def test_it_trains_as_the_embedded_trainer_does_and_then_ends(launch, tmp_path, unbroken):
    with launch(scene="hook", agent="default", run="1e3", steps=6000) as process:
        status, output = finish(process)
    assert status == 0 and "Skills" in output and "ERROR" not in output
    assert policy_bytes(tmp_path / "1e3") == policy_bytes(unbroken)


def test_ctrl_c_ends_it_cleanly(launch, tmp_path):
    with launch(run="run") as process:
        wait_until(lambda: metrics(tmp_path / "run"), process)
        press_ctrl_c(process)
        status, output = finish(process)
    assert status == 0 and "Interrupted" in output and "Traceback" not in output
    assert output.count("process has finished cleanly") == 4


def test_a_killed_learner_is_respawned(launch, tmp_path, unbroken):
    with launch(run="run", steps=6000, record="true") as process:
        wait_until(lambda: metrics(tmp_path / "run"), process)
        nodes_of(process)["learner"].kill()
        assert finish(process)[0] == 0
    assert policy_bytes(tmp_path / "run") == policy_bytes(unbroken)
    assert list(tmp_path.glob("bags/*/metadata.yaml"))


def test_a_further_pair_joins(launch, tmp_path):
    with launch(run="run") as graph, launch(mode="join") as pair:
        assert any("Joined the run of hook" in line for line in pair.stdout)
        wait_until(lambda: any(row["steps"] % 1000 for row in metrics(tmp_path / "run")), graph)
        for process in (pair, graph):
            press_ctrl_c(process)
            assert finish(process)[0] == 0


@pytest.mark.parametrize("robot", [False, True])
def test_it_serves_in_simulation_and_through_a_driver(launch, user, tmp_path, steered, robot):
    driver = driver_file(tmp_path, limits={"stale": 0.5})
    arguments = {"file": "robot.launch.py", "driver": driver, "stand_in": "true"}
    with launch(run=steered, **arguments if robot else {"mode": "serve"}) as process:
        user.await_states()
        if robot:
            user.activate()
        assert user.achieve("reach", (1.3, 0.7, 0.65)).message == "reached"
        press_ctrl_c(process)
        status, output = finish(process)
    assert status == 0 and "Traceback" not in output


@pytest.mark.parametrize("argument", ["scene", "agent"])
def test_a_mistake_makes_it_fail(launch, argument):
    with launch(**{argument: "wrong"}) as process:
        status, output = finish(process)
    assert status == 1 and f"unknown {argument} 'wrong'" in output and "Traceback" not in output
