"""What rviz2 would be shown, the bag, and the view in a real browser."""

import pytest

pytest.importorskip("curious_ros", reason="the workspace is not sourced, as `make test` does")

import re
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import yaml
from geometry_msgs.msg import PoseStamped
from playwright.sync_api import expect
from rclpy.qos import (
    DurabilityPolicy,
    QoSCompatibility,
    QoSProfile,
    ReliabilityPolicy,
    qos_check_compatible,
)
from rosbags.highlevel import AnyReader
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import Marker, MarkerArray
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.session import nodes_of
from curious_ros import geometry
from curious_ros.link import LATCHED
from tests.browser import needs_chromium, opened
from tests.processes import finish, press_ctrl_c
from tests.ros.stacks import stack, training

RVIZ = yaml.safe_load((Path(__file__).parents[2] / "launch/curious.rviz").read_text())
TYPES = {"RobotModel": "std_msgs/msg/String", "MarkerArray": "visualization_msgs/msg/MarkerArray"}


def test_rviz_would_find_all_that_it_displays_and_the_bag_holds_it(user, tmp_path, namespace):
    markers = user.listen(MarkerArray, "markers", geometry.STATIC_QOS)
    tf = (
        user.listen(TFMessage, "/tf", 100),
        user.listen(TFMessage, "/tf_static", geometry.STATIC_QOS),
    )
    urdf, clock = (
        user.listen(String, "robot_description", LATCHED),
        user.listen(Clock, "/clock", 100),
    )
    frames, gripper = geometry.listen_to_tf(user.node), user.listen(PoseStamped, "gripper/pose")

    def shown():
        return {m.ns: m for array in markers for m in array.markers if m.action == Marker.ADD}

    # A self-evaluation follows no plan.
    flags = "--agent", "oracle", "--set", "selector.self_evaluations=0", "--record"
    with training(tmp_path, namespace, "hook", *flags) as (process, _):
        user.until(lambda: len(shown()) == 5 and urdf and all(tf) and len(clock) > 40)
        user.trigger("pause")
        user.idle(1.5)
        manager = RVIZ["Visualization Manager"]
        for display in (each for each in manager["Displays"] if not each["Class"].endswith("/TF")):
            topic = display.get("Topic") or display["Description Topic"]
            wanted = QoSProfile(
                depth=topic["Depth"],
                durability=DurabilityPolicy[topic["Durability Policy"].upper().replace(" ", "_")],
                reliability=ReliabilityPolicy[topic["Reliability Policy"].upper()],
            )
            publishers = user.node.get_publishers_info_by_topic(f"{namespace}/{topic['Value']}")
            assert {each.topic_type for each in publishers} == {
                TYPES[display["Class"].split("/")[1]]
            }
            for each in publishers:
                assert qos_check_compatible(each.qos_profile, wanted)[0] != QoSCompatibility.ERROR
        press_ctrl_c(process)
        assert finish(process)[0] == 0

    edges = {(t.child_frame_id, t.header.frame_id) for m in [*tf[0], *tf[1]] for t in m.transforms}
    parents = dict(edges)
    assert len(parents) == len(edges) and set(parents.values()) - set(parents) == {"world"}
    needed = {m.header.frame_id for array in markers for m in array.markers}
    for frame in needed | set(re.findall('<link name="(.*?)"', urdf[0].data)):
        frames.look_up(frame, manager["Global Options"]["Fixed Frame"])
    grip = frames.look_up("fetch/grip", "world").pose.translation
    assert grip == pytest.approx(geometry.xyz(gripper[-1].pose.position), abs=1e-6)
    assert shown()["goal"].scale.x == shown()["sub_goal"].scale.x == pytest.approx(0.1)
    assert re.fullmatch(r"module: \w+\nplan: reach.*(\n\w+: \d\.\d\d){3}", shown()["text"].text)
    assert (np.diff([geometry.seconds(each.clock) for each in clock]) > 0).all()

    (bag,) = (tmp_path / "bags").iterdir()
    assert list(bag.glob("*.mcap"))
    with AnyReader([bag]) as reader:
        last = {
            c.topic.removeprefix(f"{namespace}/"): reader.deserialize(data, c.msgtype)
            for c, _, data in reader.messages()
        }
    topics = "tf tf_static clock markers joint_states robot_description hook/pose /diagnostics"
    assert set(topics.split()) <= set(last) and last["robot_description"].data == urdf[0].data
    assert geometry.xyz(last["gripper/pose"].pose.position) == geometry.xyz(
        gripper[-1].pose.position
    )


@pytest.mark.slow  # Without a GPU, the browser draws a few frames a second.
@needs_chromium
def test_in_the_browser_a_skill_is_picked_and_its_goal_dragged(user, tmp_path, namespace, steered):
    with (
        stack(namespace, "--mode", "serve", "--run", steered, "--view") as process,
        ExitStack() as browser,
    ):
        address = next(line for line in process.stdout if line.startswith("View: ")).split()[1]
        sockets = nodes_of(process)["viewer"].net_connections("inet")
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
        with pytest.raises(InvalidStatus, match="403"):
            connect(address.replace("http", "ws"), origin="https://example.org", proxy=None)

        size = {"viewport": {"width": 1000, "height": 720}, "device_scale_factor": 0.5}
        page = browser.enter_context(opened(address, **size))
        expect(page.locator("svg text")).to_have_text(["reach", "hook", "box"])
        expect(page.locator(".u-title")).to_have_text("Success")
        goal = page.locator("input.mantine-NumberInput-input")
        expect(goal.nth(0)).to_have_value(re.compile("1.34"))
        page.get_by_label("Skill").first.click()
        page.get_by_role("option", name="box").click()
        expect(goal.nth(2)).to_have_value(re.compile(r"0\.4[23]"))
        page.get_by_label("Skill").first.click()
        page.get_by_role("option", name="reach").click()
        expect(goal.nth(2)).to_have_value(re.compile(r"0\.5"))
        page.mouse.move(497, 385)  # The goal's red arrow.
        page.mouse.down()
        page.mouse.move(522, 396, steps=3)
        page.mouse.up()
        expect(goal.nth(0)).to_have_value(re.compile(r"1\.4"))
        page.get_by_role("button", name="Go").click()
        expect(page.get_by_text("reached")).to_be_visible()
        page.screenshot(path=tmp_path / "view.png")
        gripper = user.listen(PoseStamped, "gripper/pose")
        user.until(lambda: gripper)
        assert gripper[-1].pose.position.x == pytest.approx(
            float(goal.nth(0).input_value()), abs=0.05
        )
        browser.close()
        press_ctrl_c(process)
        status, output = finish(process)
    assert status == 0 and "Traceback" not in output
