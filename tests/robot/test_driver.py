import re

import pytest

from curious_agent import CuriousError
from curious_agent.robot.driver import SHIPPED, read_driver


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_files_are_slow_and_point_the_tool_down(name):
    driver = read_driver(name)
    assert driver.limits.speed <= 0.25 and driver.limits.stale == 0.1
    assert driver.tool.apply([0, 0, 1]) == pytest.approx([0, 0, -1])


@pytest.mark.parametrize(
    ("name", "old", "new", "error"),
    [
        ("franka-impedance", "limits: .*", "", "limits: this is required"),
        ("franka-impedance", "limits: .*", "limits:", "limits: this is required"),
        ("franka-impedance", "grip_force: 70, ", "", "limits.grip_force: this is required"),
        ("franka-impedance", "speed: 0.25", "speed: .inf", "limits.speed"),
        ("franka-impedance", "lead: 0.02", "lead: 0.05", "limits.lead: .* 0.02"),
        ("franka-impedance", "workspace:", "worksapce:", "did you mean 'workspace'"),
        ("franka-impedance", "x: 1, y: 0", "x: 1, y: 1", "quaternion of length 1"),
        ("franka-impedance", "tracker/box", "tracker box", "objects.box.topic"),
        ("franka-impedance", "topic: tracker/box", "frame: scene/box", "robot_bridge publishes"),
        ("franka-impedance", "topic: tracker/box", "", "either a topic"),
        ("franka-impedance", "command: pose", "command: twist", "drops an old one by itself"),
        ("moveit-servo", "times_out_after: 0.1", "times_out_after: 0.5", "0.03 m at most"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, name, old, new, error):
    (path := tmp_path / "mine.yaml").write_text(re.sub(old, new, SHIPPED[name].read_text()))
    with pytest.raises(CuriousError, match=f"mine.yaml: .*{error}"):
        read_driver(path)


def test_an_unknown_name_lists_the_shipped_ones():
    with pytest.raises(CuriousError, match="did you mean 'moveit-servo'"):
        read_driver("servo")
