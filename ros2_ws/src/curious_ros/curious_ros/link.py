"""A node's place in the graph: send a value, or wait for one."""

import socket
import uuid
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from rclpy.experimental import EventsExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Arrays
from curious_agent.runs import briefing
from curious_ros.messages import from_message, message_type, to_message

T = TypeVar("T")
DEPTH = 4
"""In lock-step, no node is ever further ahead of another than this many messages of a topic."""
QOS = QoSProfile(depth=DEPTH, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""Reliable, and kept for late joiners, so that the nodes may start in any order."""
SIGNAL_POLL = 0.1
"""s."""


@dataclass(frozen=True)
class Briefing:
    """The message of that name."""

    json: str
    selector_state: Arrays


class Stopped(Exception):
    """A stop signal came. Leaving the link's `with` block with it is a clean end."""


class Link:
    """The topic of each kind of value is its class's name in lower case."""

    def __init__(self, name: str, signals: list[int]) -> None:
        """Waiting ends once `signals` has an entry."""
        self.node = Node(name, automatically_declare_parameters_from_overrides=True)
        self._signals = signals
        self._executor = EventsExecutor()
        self._executor.add_node(self.node)
        self._publishers: dict[type, Any] = {}
        self._inbox: dict[tuple[str, type], deque[Any]] = defaultdict(lambda: deque(maxlen=DEPTH))
        self._run_id = ""
        self._claim = socket.socket(socket.AF_UNIX)

    def __enter__(self) -> Self:
        """Claim the node's name on this machine, so that two graphs never hear each other."""
        name, domain = self.node.get_fully_qualified_name(), self.node.context.get_domain_id()
        try:
            self._claim.bind(f"\0curious-agent {uuid.uuid5(uuid.NAMESPACE_URL, f'{domain}{name}')}")
        except OSError:
            raise CuriousError(
                f"a node {name} is already running in ROS domain {domain};"
                " give this graph another namespace"
            ) from None
        return self

    def __exit__(self, error_type: type | None, *_: object) -> bool:
        self._executor.shutdown()
        self.node.destroy_node()
        self._claim.close()
        return error_type is Stopped

    def connect(self, sends: list[type], receives: list[type]) -> None:
        for kind in sends:
            topic = kind.__name__.lower()
            self._publishers[kind] = self.node.create_publisher(message_type(kind), topic, QOS)
        for kind in receives:
            topic = kind.__name__.lower()
            self.node.create_subscription(message_type(kind), topic, self._receiver(kind), QOS)

    def announce(self, run: briefing.Briefing, selector_state: Arrays) -> None:
        """Begin a run, as the learner."""
        self._run_id = uuid.uuid4().hex
        self.send(Briefing(run.model_dump_json(), selector_state))

    def join(self) -> tuple[briefing.Briefing, Arrays]:
        """Wait for the learner to begin a run. Returns it, and the selector's state."""
        self._wait(lambda: any(kind is Briefing for _, kind in self._inbox))
        self._run_id = next(run_id for run_id, kind in self._inbox if kind is Briefing)
        message = self.receive(Briefing)
        return briefing.Briefing.model_validate_json(message.json), message.selector_state

    def send(self, value: object) -> None:
        message = to_message(value)
        message.header.stamp = self.node.get_clock().now().to_msg()
        message.run_id = self._run_id
        self._publishers[type(value)].publish(message)

    def receive(self, kind: type[T], **sequence: int) -> T:
        """Wait for the value with this `round` and `step`. Any that come before it are dropped."""
        queue = self._inbox[self._run_id, kind]
        while True:
            self._wait(lambda: bool(queue))
            message = queue.popleft()
            if all(getattr(message, name) == number for name, number in sequence.items()):
                return from_message(kind, message)

    def _wait(self, ready: Callable[[], bool]) -> None:
        while not self._signals:
            if ready():
                return
            self._executor.spin_once(SIGNAL_POLL)
        raise Stopped

    def _receiver(self, kind: type) -> Callable[[Any], None]:
        return lambda message: self._inbox[message.run_id, kind].append(message)
