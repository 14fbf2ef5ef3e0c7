"""Between geometry messages and plain numbers: x, y, z, and for a pose a quaternion w, x, y, z."""

from collections.abc import Iterable
from typing import Any

from geometry_msgs.msg import Point, Pose, Quaternion, Transform, TransformStamped, Vector3
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from curious_agent.robot.frames import Frames
from curious_ros.link import LATCHED

TF_QOS = QoSProfile(depth=100)
STATIC_QOS = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
Numbers = Iterable[Any]


def point(numbers: Numbers, kind: Any = Point) -> Any:
    x, y, z, *_ = map(float, numbers)
    return kind(x=x, y=y, z=z)


def pose(numbers: Numbers) -> Any:
    *position, w, x, y, z = map(float, numbers)
    return Pose(position=point(position), orientation=Quaternion(w=w, x=x, y=y, z=z))


def transform(stamp: Any, parent: str, child: str, numbers: Numbers) -> Any:
    *position, w, x, y, z = map(float, numbers)
    moved = Transform(translation=point(position, Vector3), rotation=Quaternion(w=w, x=x, y=y, z=z))
    header = Header(stamp=stamp, frame_id=parent)
    return TransformStamped(header=header, child_frame_id=child, transform=moved)


def xyz(message: Any) -> list[float]:
    return [message.x, message.y, message.z]


def pose_numbers(position: Any, orientation: Any) -> list[float]:
    return [*xyz(position), orientation.w, *xyz(orientation)]


def seconds(stamp: Any) -> float:
    return float(stamp.sec + 1e-9 * stamp.nanosec)


def listen_to_tf(node: Node) -> Frames:
    frames = Frames()

    def note(message: Any, static: bool = False) -> None:
        for each in message.transforms:
            numbers = pose_numbers(each.transform.translation, each.transform.rotation)
            stamp = () if static else (seconds(each.header.stamp),)
            frames.add(each.header.frame_id, each.child_frame_id, numbers, *stamp)

    node.create_subscription(TFMessage, "/tf", lambda message: note(message), TF_QOS)
    node.create_subscription(
        TFMessage, "/tf_static", lambda message: note(message, True), STATIC_QOS
    )
    return frames


class Broadcaster:
    def __init__(self, node: Node) -> None:
        self._moving = node.create_publisher(TFMessage, "/tf", TF_QOS)
        self._static = node.create_publisher(TFMessage, "/tf_static", LATCHED)
        self._fixed: dict[str, Any] = {}

    def heard(self) -> bool:
        return bool(self._moving.get_subscription_count())

    def send(self, transforms: list[Any]) -> None:
        self._moving.publish(TFMessage(transforms=transforms))

    def fix(self, transforms: list[Any]) -> None:
        """Add static ones."""
        self._fixed |= {each.child_frame_id: each for each in transforms}
        self._static.publish(TFMessage(transforms=list(self._fixed.values())))
