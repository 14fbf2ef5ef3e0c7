"""A user's own node, in the test's process."""

from lifecycle_msgs.srv import GetState
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data

from curious_agent import CuriousError
from curious_agent.app.graph import REMAP_ARGUMENTS
from curious_ros.client import Client
from curious_ros.link import Link
from tests.processes import DEADLINE


class User(Client):
    def __init__(self, namespace):
        remaps = ["--ros-args", *REMAP_ARGUMENTS]

        def node(name, **options):
            return Node(name, namespace=namespace, cli_args=remaps, **options)

        self.link = Link("user", [], node)
        self.node = self.link.node
        super().__init__(self.link, DEADLINE)

    def until(self, condition):
        assert self.link.wait(condition, DEADLINE), {n: s.message for n, s in self.statuses.items()}

    def idle(self, seconds):
        self.link.wait(seconds=seconds)

    def listen(self, kind, topic, qos=qos_profile_sensor_data):
        """A list that grows."""
        heard = []
        self.node.create_subscription(kind, topic, lambda message: heard.append(message), qos)
        return heard

    def publisher(self, kind, topic, qos=10):
        """One that is heard."""
        publisher = self.node.create_publisher(kind, topic, qos)
        self.until(publisher.get_subscription_count)
        return publisher

    def says(self, node, words):
        """Wait until they are in its diagnostics."""
        self.until(lambda: node in self.statuses and words in self.statuses[node].message)

    def achieve(self, *goal, **options):
        return self.result(self.send_goal(*goal, **options))

    def await_states(self):
        self.until(self.serving)
        while self.skills()[0].goal_low.x == 0:
            self.idle(0.1)

    def robot_state(self):
        return self.call("robot_bridge/get_state", GetState).current_state.label

    def activate(self):
        """As soon as all is there, and the policy knows."""
        for _ in range(DEADLINE):
            try:
                self.switch("activate")
                return self.idle(0.15)
            except CuriousError:
                self.idle(0.2)
        raise AssertionError(self.statuses["robot_bridge"].message)
