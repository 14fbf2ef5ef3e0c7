"""The `recorder` node: what the graph says in standard messages, as a bag in MCAP."""

from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from rclpy.node import NodeNameNonExistentError
from rclpy.qos import QoSProfile
from rosbags import interfaces
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from curious_agent.app.graph import launch_name
from curious_agent.files import reporting
from curious_agent.settings import Settings
from curious_ros import parameters
from curious_ros.link import Link

BRIDGES = ("sim_bridge", "robot_bridge")
"""Their topics are recorded, and those that a robot's driver adds for rviz2."""
ALWAYS = ("robot_description", "joint_states")
SKIPPED = ("rcl_interfaces/", "action_msgs/", "lifecycle_msgs/")
SEARCH_PERIOD = 0.5
"""s."""


class Options(Settings):
    folder: Path = Path("bags")
    """Each recording gets a new folder in it."""


def serve(link: Link) -> None:
    path = parameters.read(link.node, Options).folder.expanduser() / launch_name()
    with reporting("write", path):
        writer = Writer(path, version=8, storage_plugin=StoragePlugin.MCAP)
        writer.open()
        print(f"Recording: {path}", flush=True)
        try:
            link.every(SEARCH_PERIOD, Recorder(link, writer).search)
            link.wait()
        finally:
            writer.close()


class Recorder:
    def __init__(self, link: Link, writer: Writer) -> None:
        self._node, self._writer, self._types = link.node, writer, get_typestore(Stores.ROS2_JAZZY)
        self._topics: set[str] = set()

    def search(self) -> None:
        node, wanted = self._node, {self._node.resolve_topic_name(name) for name in ALWAYS}
        for bridge in BRIDGES:
            with suppress(NodeNameNonExistentError):
                place = bridge, node.get_namespace()
                wanted |= dict(node.get_publisher_names_and_types_by_node(*place)).keys()
                wanted |= dict(node.get_subscriber_names_and_types_by_node(*place)).keys()
        for topic in wanted - self._topics:
            if publishers := node.get_publishers_info_by_topic(topic):
                self._topics.add(topic)
                kind = publishers[0].topic_type
                if kind in self._types.types and not kind.startswith(SKIPPED):
                    self._record(topic, kind, [each.qos_profile for each in publishers])

    def _record(self, topic: str, kind: str, offered: list[Any]) -> None:
        """With the best QoS that all its publishers offer, which a player then offers too."""
        reliability = max(each.reliability for each in offered)
        durability = max(each.durability for each in offered)
        never = interfaces.QosTime(2**31 - 1, 2**32 - 1)
        noted = interfaces.Qos(
            history=interfaces.QosHistory.KEEP_LAST,
            depth=100,
            reliability=interfaces.QosReliability(int(reliability)),
            durability=interfaces.QosDurability(int(durability)),
            deadline=never,
            lifespan=never,
            liveliness=interfaces.QosLiveliness.AUTOMATIC,
            liveliness_lease_duration=never,
            avoid_ros_namespace_conventions=False,
        )
        connection = self._writer.add_connection(
            topic, kind, typestore=self._types, offered_qos_profiles=[noted]
        )
        package, _, name = kind.split("/")
        self._node.create_subscription(
            getattr(import_module(f"{package}.msg"), name),
            topic,
            partial(self._write, connection),
            QoSProfile(depth=100, reliability=reliability, durability=durability),
            raw=True,
        )

    def _write(self, connection: Any, data: bytes) -> None:
        self._writer.write(connection, self._node.get_clock().now().nanoseconds, data)
