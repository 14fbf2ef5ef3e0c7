"""The simulated arm as robot_state_publisher would show it."""

from typing import Any

from sensor_msgs.msg import JointState
from std_msgs.msg import Header, String

from curious_agent.goals.arrays import Floats
from curious_ros.geometry import Broadcaster, Numbers, transform
from curious_ros.link import LATCHED, Link
from sim_bridge.urdf import BASE, arm_links, urdf_text


class ArmDisplay:
    def __init__(self, link: Link, tf: Broadcaster, parent: str, base: Numbers) -> None:
        """The arm's base is at `base` in the frame `parent`."""
        self._tf, self._moving = tf, [each for each in arm_links() if each.joint]
        self.joint_states = link.node.create_publisher(JointState, "joint_states", 10)
        description = link.node.create_publisher(String, "robot_description", LATCHED)
        description.publish(String(data=urdf_text()))
        fixed = [each for each in arm_links()[1:] if not each.joint]
        tf.fix([transform(link.stamp(), each.parent, each.name, each.origin) for each in fixed])
        tf.fix([transform(link.stamp(), parent, BASE, base)])

    def publish(self, stamp: Any, joints: Floats, others: list[Any]) -> None:
        """`others` are transforms that go along."""
        names = [each.joint.name for each in self._moving if each.joint]
        header = Header(stamp=stamp)
        self.joint_states.publish(JointState(header=header, name=names, position=joints.tolist()))
        pairs = zip(self._moving, joints, strict=True)
        self._tf.send([transform(stamp, e.parent, e.name, e.pose(q)) for e, q in pairs] + others)
