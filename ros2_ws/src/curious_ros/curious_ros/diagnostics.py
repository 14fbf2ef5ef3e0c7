"""What a node says of itself on /diagnostics: rates, staleness and faults."""

import time
from collections import Counter

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR
PERIOD = 1.0
"""s."""
REMEMBERED = 5.0
"""s for which a refused message is a warning."""


class Diagnostics:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.state = OK, "running"
        self._counts: Counter[str] = Counter()
        self._rates: dict[str, float] = {}
        self._newest: dict[str, float] = {}
        self._since, self._refused_at = time.monotonic(), -REMEMBERED
        self._refusals, self._refusal = 0, ""

    def count(self, topic: str) -> None:
        """A message has come or gone."""
        self._counts[topic] += 1
        self._newest[topic] = time.monotonic()

    def refuse(self, reason: str) -> None:
        first = time.monotonic() - self._refused_at > REMEMBERED or reason != self._refusal
        self._refusals, self._refusal = self._refusals + 1, reason
        self._refused_at = time.monotonic()
        if first:
            self._node.get_logger().warning(f"refused {reason}", throttle_duration_sec=PERIOD)
            self.publish()

    def report(self, level: bytes, message: str) -> None:
        """The node's state from now on."""
        if self.state != (level, message):
            self.state = level, message
            self.publish()

    def publish(self) -> None:
        now = time.monotonic()
        if now - self._since > PERIOD / 2:
            self._rates = {name: self._counts[name] / (now - self._since) for name in self._newest}
            self._since, self._counts = now, Counter()
        level, message = self.state
        if level == OK and now - self._refused_at < REMEMBERED:
            level, message = WARN, f"{message}; refused {self._refusal}"
        values = {"refused messages": str(self._refusals), "last refused": self._refusal}
        for topic, then in self._newest.items():
            values[f"{topic} rate (Hz)"] = f"{self._rates.get(topic, 0):.1f}"
            values[f"{topic} age (s)"] = f"{now - then:.3f}"
        status = DiagnosticStatus(
            level=level,
            name=self._node.get_fully_qualified_name(),
            message=message,
            hardware_id=self._node.get_namespace(),
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        array = DiagnosticArray(status=[status])
        array.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(array)
