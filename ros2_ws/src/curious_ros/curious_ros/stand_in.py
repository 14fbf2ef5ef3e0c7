"""The `stand_in` node: a simulated arm and tracker that speak only the topics of a driver file."""

import time
from collections import deque
from pathlib import Path
from typing import Any

import numpy as np
from control_msgs.action import GripperCommand
from geometry_msgs.msg import PoseStamped
from pydantic import Field
from rclpy.action import ActionServer
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from curious_agent.app.worlds import arm_scene
from curious_agent.goals.layout import GRIPPER
from curious_agent.goals.pose import Pose
from curious_agent.robot.driver import Driver, read_driver
from curious_agent.runs.folder import read_policy
from curious_agent.settings import Settings
from curious_ros import geometry, parameters
from curious_ros.arm_display import ArmDisplay
from curious_ros.driver_topics import COMMAND_TYPES
from curious_ros.link import Link
from sim_bridge.cell import Cell
from sim_bridge.urdf import arm_links

TICK = 0.01
TRACKING_PERIOD, DELAY = 1 / 30, 0.04
"""s."""
NOISE, TURN_NOISE = 0.002, 0.004
"""Standard deviations on each axis, in m and rad."""
CAMERA = "stand_in/camera"
CAMERA_POSE = Pose(np.array([0.6, 0.1, 1.2]), Rotation.from_rotvec([2, 2, 0.3]))
"""In the base frame. The objects are seen from there."""


class Options(Settings):
    driver: str
    """A driver file, or the name of a shipped one."""
    run: Path
    """The run whose scene is laid out."""
    seed: int = Field(default=0, ge=0)
    """Of the layouts and the noise."""
    tilt: float = Field(default=0, ge=-1, le=1)
    """How far the tool starts turned from its orientation, in rad."""


def serve(link: Link) -> None:
    options = parameters.read(link.node, Options)
    StandIn(link, read_driver(options.driver), options)
    link.wait()


class StandIn:
    def __init__(self, link: Link, driver: Driver, options: Options) -> None:
        self._link, self._driver, node = link, driver, link.node
        scene = arm_scene(read_policy(options.run)[1], "drive a robot")
        self._rng, self._things = np.random.default_rng(options.seed), scene.layout.things
        self._cell = Cell(scene, self._rng, options.tilt)
        self._tool = Pose(rotation=driver.tool)
        self._to_base, self._twist = driver.base.pose.inv(), None
        self._time, self._seen = time.monotonic(), deque[tuple[float, Any, list[Pose]]]()
        self._sources = driver.objects | {GRIPPER: driver.arm.pose}
        self._poses = {
            name: node.create_publisher(PoseStamped, source.topic, 3)
            for name, source in self._sources.items()
            if source.topic
        }
        self._tf, frame = geometry.Broadcaster(node), driver.base.frame
        self._tf.fix([geometry.transform(link.stamp(), frame, CAMERA, CAMERA_POSE.numbers())])
        fetch = self._to_base * Pose.of(arm_links()[0].origin)
        self._arm = ArmDisplay(link, self._tf, frame, fetch.numbers())
        self._finger = node.create_publisher(JointState, driver.gripper.joint_states, 10)
        node.create_subscription(COMMAND_TYPES[driver.arm.command], driver.arm.topic, self._obey, 1)
        ActionServer(node, GripperCommand, driver.gripper.action, self._grip, result_timeout=1)
        node.create_service(Trigger, driver.reset_service, self._reset)
        link.every(TICK, self._tick)
        link.every(TRACKING_PERIOD, self._look)

    def _obey(self, command: Any) -> None:
        """The last command counts for ever, unless it is a twist that has timed out."""
        if command.header.frame_id != self._driver.base.frame:
            self._link.diagnostics.refuse(f"a command in the frame {command.header.frame_id!r}")
        elif self._driver.arm.command == "twist":
            self._twist = command
        else:
            pose = Pose.of(geometry.pose_numbers(command.pose.position, command.pose.orientation))
            self._cell.target = self._driver.base.pose * pose * self._tool.inv()

    def _grip(self, handle: Any) -> Any:
        command, gripper = handle.request.command, self._driver.gripper
        share = (command.position - gripper.closed) / (gripper.open - gripper.closed)
        self._cell.grip(share * gripper.gap / 2, command.max_effort)
        handle.succeed()
        return GripperCommand.Result(position=command.position, reached_goal=True)

    def _reset(self, _: Any, response: Any) -> Any:
        self._cell.reset()
        self._twist, self._time, response.success = None, time.monotonic(), True
        return response

    def _tick(self) -> None:
        ticks = int((time.monotonic() - self._time) / TICK + 0.5)
        self._time += ticks * TICK
        twist, timeout = self._twist, self._driver.arm.times_out_after or 0
        for _ in range(min(ticks, 10)):
            if twist and self._link.now() - geometry.seconds(twist.header.stamp) < timeout:
                both = [geometry.xyz(twist.twist.linear), geometry.xyz(twist.twist.angular)]
                linear, angular = self._driver.base.pose.rotation.apply(both)
                self._cell.shift_target(linear, angular, TICK)
            self._cell.advance(TICK)
        while self._seen and time.monotonic() - self._seen[0][0] >= DELAY - TICK / 2:
            self._tell(*self._seen.popleft()[1:])

    def _look(self) -> None:
        stamp, gripper = self._link.stamp(), self._driver.gripper
        seen = [self._to_base * self._noisy(pose) for pose in self._cell.poses()]
        self._seen.append((time.monotonic(), stamp, seen))
        joints = self._cell.physics.joints()[0]
        joint = gripper.closed + (gripper.open - gripper.closed) * joints[-2:].sum() / gripper.gap
        self._finger.publish(
            JointState(header=Header(stamp=stamp), name=[gripper.joint], position=[joint])
        )
        self._arm.publish(stamp, joints, [])

    def _noisy(self, pose: Pose) -> Pose:
        shift, turn = self._rng.normal(0, [[NOISE], [TURN_NOISE]], (2, 3))
        return Pose(pose.translation + shift, Rotation.from_rotvec(turn) * pose.rotation)

    def _tell(self, stamp: Any, poses: list[Pose]) -> None:
        seen = [(self._driver.base.frame, poses[0] * self._tool)]
        seen += [(CAMERA, CAMERA_POSE.inv() * pose) for pose in poses[1:]]
        transforms = []
        for name, (frame, pose) in zip(self._things, seen, strict=True):
            if name in self._poses:
                header = Header(stamp=stamp, frame_id=frame)
                self._poses[name].publish(
                    PoseStamped(header=header, pose=geometry.pose(pose.numbers()))
                )
            elif name in self._sources and (child := self._sources[name].frame):
                transforms.append(geometry.transform(stamp, frame, child, pose.numbers()))
        if transforms:
            self._tf.send(transforms)
