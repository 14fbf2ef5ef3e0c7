"""The `sim_bridge` node: the batch of MuJoCo worlds, in lock-step with the policy."""

import time
from itertools import count

from geometry_msgs.msg import Point, Pose, PoseStamped, Quaternion
from rclpy.node import Node
from std_msgs.msg import Header

from curious_agent.app.worlds import make_world
from curious_agent.goals.rounds import Commands, States
from curious_agent.runs.world import World
from curious_ros.link import Briefing, Link

FRAME = "world"
POSE_PERIOD = 0.02
"""s of wall time. The simulation steps far more often than anyone could watch."""


def serve(link: Link) -> None:
    link.connect(sends=[States], receives=[Briefing, Commands])
    run, _ = link.join()
    world = make_world(run.blueprint, run.config.worlds, run.config.seed)
    poses = Poses(link.node, world)
    for round in count(run.round):
        link.send(run.start(world, round))
        for step in range(run.spec.episode_steps):
            poses.publish()
            link.send(world.step(link.receive(Commands, round=round, step=step).actions))


class Poses:
    """Each thing in the first world, on a topic `NAME/pose`."""

    def __init__(self, node: Node, world: World) -> None:
        self._node, self._envs = node, world.envs
        self._publishers = {
            name: node.create_publisher(PoseStamped, f"{name}/pose", 10)
            for name in self._envs.poses()
        }
        self._due = 0.0

    def publish(self) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + POSE_PERIOD
        header = Header(stamp=self._node.get_clock().now().to_msg(), frame_id=FRAME)
        for name, numbers in self._envs.poses().items():
            position = Point(**dict(zip("xyz", numbers[:3], strict=True)))
            turn = Quaternion(**dict(zip("wxyz", numbers[3:], strict=True)))
            pose = Pose(position=position, orientation=turn)
            self._publishers[name].publish(PoseStamped(header=header, pose=pose))
