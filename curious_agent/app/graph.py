"""The table of nodes, which both `curious-agent stack` and the launch files start.

It needs only the standard library, since `ros2 launch` runs outside our virtual environment.
"""

import os
import re
import signal
from typing import Any, NamedTuple

from curious_agent.app.network import NETWORK_FLAG, loopback_variables
from curious_agent.errors import CuriousError

PACKAGE = "curious_ros"
NODES = ("sim_bridge", "policy", "learner", "task_selector")
"""Each is an executable of `PACKAGE`, and the name of its node."""
PATIENCE = 30
"""Seconds for which a node may finish its round and its checkpoint, before it is killed."""


class NodeEntry(NamedTuple):
    name: str
    namespace: str
    arguments: list[str]
    parameters: dict[str, Any]


def node_table(parameters: dict[str, Any], namespace: str, network: bool) -> list[NodeEntry]:
    """The nodes of a run. `parameters` go to the learner alone: it briefs the others."""
    if not network:
        loopback_variables(os.environ)  # Each node checks too, but one refusal is enough.
    namespace = "/" + namespace.strip("/")
    if not re.fullmatch(r"/|(/[A-Za-z_]\w*)+", namespace, re.ASCII):
        raise CuriousError(f"{namespace!r} is no ROS namespace; use letters, digits, _ and /")
    arguments = [NETWORK_FLAG] if network else []
    return [
        NodeEntry(name, namespace, arguments, parameters if name == "learner" else {})
        for name in NODES
    ]


def failure(status: int) -> bool:
    """Whether a node ended badly. A stop signal kills one that is just starting, with no harm."""
    return status not in (0, -signal.SIGINT, -signal.SIGTERM)
