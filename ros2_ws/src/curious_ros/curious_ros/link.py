"""A node's process: its name, its regular jobs, and waiting without going deaf."""

import socket
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Any, Self

from rclpy.experimental import EventsExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from curious_agent.errors import CuriousError
from curious_ros.diagnostics import PERIOD, Diagnostics

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
SIGNAL_POLL = 0.1
"""s."""


class Stopped(Exception):
    """A stop signal came. Leaving the link's `with` block with it is a clean end."""


@dataclass
class _Job:
    period: float
    work: Callable[[], object]
    due: float = 0


class Link:
    """Callbacks and jobs run only while it waits, and in the caller's thread."""

    def __init__(self, name: str, signals: list[int], kind: Callable[..., Node] = Node) -> None:
        """Waiting ends once `signals` has an entry."""
        self.node = kind(name, automatically_declare_parameters_from_overrides=True)
        self.signals = signals
        self._executor = EventsExecutor()
        self._executor.add_node(self.node)
        self._claim = socket.socket(socket.AF_UNIX)
        self._jobs: list[_Job] = []
        self.diagnostics = Diagnostics(self.node)
        self.every(PERIOD, self.diagnostics.publish)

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

    def stamp(self) -> Any:
        return self.node.get_clock().now().to_msg()

    def now(self) -> float:
        """s, on the clock of the stamps."""
        return float(self.node.get_clock().now().nanoseconds * 1e-9)

    def every(self, period: float, work: Callable[[], object]) -> None:
        """`period` is in s. What has been missed is not made up for."""
        self._jobs.append(_Job(period, work))

    def wait(self, ready: Callable[[], object] = bool, seconds: float = inf) -> bool:
        """Until `ready` is true, or at most for `seconds`. Returns whether it is."""
        end = time.monotonic() + seconds
        while not self.signals:
            if ready():
                return True
            if (now := time.monotonic()) >= end:
                return False
            if (job := min(self._jobs, key=lambda job: job.due)).due <= now:
                job.work()
                job.due += job.period
                if job.due <= now:
                    job.due = now + job.period
            due = min(end, *(job.due for job in self._jobs))
            self._executor.spin_once(min(max(due - time.monotonic(), 1e-5), SIGNAL_POLL))
        raise Stopped


class Pace:
    """A steady beat on the wall clock. It waits for at least half a period."""

    def __init__(self, link: Link, period: float) -> None:
        self._link, self._period, self._due = link, period, time.monotonic()

    def wait(self) -> None:
        self._due = max(self._due + self._period, time.monotonic() + self._period / 2)
        self._link.wait(seconds=self._due - time.monotonic())
