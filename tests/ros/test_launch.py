"""The launch file, through the real `ros2 launch`."""

from importlib.util import find_spec

import pytest

from tests.processes import (
    finish,
    metrics,
    policy_bytes,
    press_ctrl_c,
    small_config,
    started,
    wait_until,
)

pytestmark = pytest.mark.skipif(
    find_spec("launch_ros") is None, reason="launch_ros is not installed; source ROS 2 Jazzy"
)


@pytest.fixture
def launch(tmp_path, sourced, namespace):
    def start(**arguments):
        arguments |= {"config": small_config(tmp_path), "namespace": namespace}
        command = ["ros2", "launch", "curious_agent", "sim.launch.py"]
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


@pytest.mark.parametrize("argument", ["scene", "agent"])
def test_a_mistake_makes_it_fail(launch, argument):
    with launch(**{argument: "wrong"}) as process:
        status, output = finish(process)
    assert status == 1 and f"unknown {argument} 'wrong'" in output and "Traceback" not in output
