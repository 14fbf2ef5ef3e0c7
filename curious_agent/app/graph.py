"""The table of nodes, which both `curious-agent stack` and the launch files start."""

import os
import re
from typing import Any, NamedTuple

from curious_agent.app.network import NETWORK_FLAG, loopback_variables
from curious_agent.app.request import Request
from curious_agent.errors import CuriousError
from curious_agent.runs.config import flattened, merged, nested, resolve

PACKAGE = "curious_ros"
NODES = ("sim_bridge", "policy", "learner", "task_selector")
"""Each is an executable of `PACKAGE`, and the name of its node."""
NULL = "null"
"""Stands for None, which a ROS parameter cannot be."""
Parameters = dict[str, Any]


class NodeEntry(NamedTuple):
    name: str
    namespace: str
    arguments: list[str]
    parameters: Parameters


def node_table(request: Request, namespace: str, network: bool) -> list[NodeEntry]:
    """The nodes that train `request`. Only the learner is configured: it briefs the others."""
    resolve(request.values)  # Report mistakes once, before any process starts.
    if not network:
        loopback_variables(os.environ)
    namespace = "/" + namespace.strip("/")
    if not re.fullmatch(r"/|(/[A-Za-z_]\w*)+", namespace, re.ASCII):
        raise CuriousError(f"{namespace!r} is no ROS namespace; use letters, digits, _ and /")
    arguments = [NETWORK_FLAG] if network else []
    parameters = {"learner": to_parameters(request)}
    return [NodeEntry(name, namespace, arguments, parameters.get(name, {})) for name in NODES]


def to_parameters(request: Request) -> Parameters:
    """Each setting by its dotted name, with `run`, `resume` and `started`."""
    settings = {key: NULL if v is None else v for key, v in flattened(request.values).items()}
    run = str(request.folder().path.absolute())
    return settings | {"run": run, "resume": request.resume, "started": request.started}


def from_parameters(parameters: Parameters) -> Request:
    """The inverse of `to_parameters`. Any parameter may be left out."""
    names = {"run": "out", "resume": "resume", "started": "started"}
    fields = {names[key]: value for key, value in parameters.items() if key in names}
    settings = [
        nested(key, None if value == NULL else value)
        for key, value in parameters.items()
        if key not in names
    ]
    return Request(values=merged(*settings), **fields)
