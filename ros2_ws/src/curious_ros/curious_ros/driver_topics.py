"""All that `robot_bridge` says to a driver and hears from it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from control_msgs.action import GripperCommand
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped, Vector3
from rclpy.action import ActionClient
from rclpy.duration import Duration
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.qos import QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Header
from std_srvs.srv import Trigger

from curious_agent.goals.layout import GRIPPER
from curious_agent.robot.driver import Driver
from curious_agent.robot.guard import Motion
from curious_agent.robot.robot import Grip, source_frame
from curious_ros import geometry
from curious_ros.link import LATCHED, Link

COMMAND_TYPES = {"pose": PoseStamped, "twist": TwistStamped}
ESTOP_QOS = (qos_profile_sensor_data, QoSProfile(depth=10), LATCHED)
"""No one of them gets the most out of every kind of publisher."""
LAST_WORD = Duration(seconds=0.5)


class DriverTopics:
    def __init__(
        self,
        link: Link,
        driver: Driver,
        on_joint: Callable[[float], None],
        on_estop: Callable[[bool], None],
    ) -> None:
        self._link, self._driver, self._on_joint, node = link, driver, on_joint, link.node
        self.frames = geometry.listen_to_tf(node)
        for name, source in (driver.objects | {GRIPPER: driver.arm.pose}).items():
            if source.topic:
                note = partial(self._note_pose, name, source.topic)
                node.create_subscription(PoseStamped, source.topic, note, qos_profile_sensor_data)
        joints = driver.gripper.joint_states
        node.create_subscription(JointState, joints, self._note_joints, qos_profile_sensor_data)
        for qos in ESTOP_QOS:
            quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
            node.create_subscription(
                Bool, "estop", lambda m: on_estop(m.data), qos, event_callbacks=quiet
            )
        self._arm = node.create_publisher(COMMAND_TYPES[driver.arm.command], driver.arm.topic, 1)
        self._gripper = ActionClient(node, GripperCommand, driver.gripper.action)
        self.reset = node.create_client(Trigger, driver.reset_service)

    def deaf(self) -> str | None:
        """Which part of the driver is not there to take commands, if any."""
        if not self._arm.get_subscription_count():
            return f"nothing listens on {self._arm.topic_name}"
        if not self._gripper.server_is_ready():
            return f"the action {self._driver.gripper.action} is not there"
        return None

    def move(self, motion: Motion) -> None:
        header = Header(stamp=self._link.stamp(), frame_id=self._driver.base.frame)
        if self._driver.arm.command == "pose":
            self._arm.publish(
                PoseStamped(header=header, pose=geometry.pose(motion.target.numbers()))
            )
        else:
            linear, angular = (geometry.point(v, Vector3) for v in (motion.linear, motion.angular))
            self._arm.publish(
                TwistStamped(header=header, twist=Twist(linear=linear, angular=angular))
            )
        self._link.diagnostics.count(self._driver.arm.topic)

    def grip(self, grip: Grip) -> None:
        goal = GripperCommand.Goal()
        goal.command.position, goal.command.max_effort = grip
        self._gripper.send_goal_async(goal)

    def flush(self) -> None:
        """See the last command through before the process ends."""
        self._arm.wait_for_all_acked(LAST_WORD)

    def _note_pose(self, name: str, topic: str, message: Any) -> None:
        pose = geometry.pose_numbers(message.pose.position, message.pose.orientation)
        stamp = geometry.seconds(message.header.stamp)
        self.frames.add(message.header.frame_id, source_frame(name), pose, stamp)
        self._link.diagnostics.count(topic)

    def _note_joints(self, message: Any) -> None:
        positions = dict(zip(message.name, message.position, strict=False))
        if self._driver.gripper.joint in positions:
            self._on_joint(positions[self._driver.gripper.joint])
            self._link.diagnostics.count(self._driver.gripper.joint_states)
