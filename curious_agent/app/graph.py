"""The table of nodes, which both `curious-agent stack` and the launch files start.

It needs only the standard library, since `ros2 launch` runs outside our virtual environment.
"""

import json
import os
import re
import signal
import time
from collections import defaultdict
from secrets import token_hex
from typing import Any, NamedTuple

from curious_agent.app.network import NETWORK_FLAG, loopback_variables
from curious_agent.errors import CuriousError

PACKAGE = "curious_ros"
"""Each node is an executable of it, by the same name."""
PATIENCE = 30
"""Seconds for which a node may finish its round and its checkpoint, before it is killed."""
REMAPPINGS = (("/clock", "clock"), ("/tf", "tf"), ("/tf_static", "tf_static"))
"""Into the namespace, so that two graphs share no frames."""
REMAP_ARGUMENTS = [word for old, new in REMAPPINGS for word in ("-r", f"{old}:={new}")]
CRASHED = 70
"""The exit status after a bug. After an error that a user can mend, it is 1."""
MOST_DEATHS, DEATHS_WINDOW = 10, 60
"""A node that dies this often in this many seconds is not respawned again."""
PLAIN_FIELDS = {"resume", "started", "launch"}
"""Of a request. They are parameters of the learner, and no settings."""
AS_JSON = "json:"
"""Starts a ROS parameter that holds what no parameter can: None, or a list of any kind."""


class Graph(NamedTuple):
    """Which nodes there are, and where."""

    mode: str = ""
    """`train`, `serve` or `join`. If empty, it is `serve` with a driver, and else `train`."""
    driver: str = ""
    stand_in: bool = False
    view: bool = False
    record: bool = False
    namespace: str = ""
    network: bool = False


class NodeEntry(NamedTuple):
    name: str
    namespace: str
    arguments: list[str]
    parameters: dict[str, Any]


def launch_name() -> str:
    """New at each call, and fit for the name of a folder."""
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{token_hex(2)}"


def as_parameter(value: object) -> object:
    return value if isinstance(value, str | int | float) else AS_JSON + json.dumps(value)


def from_parameter(value: object) -> object:
    if isinstance(value, str) and value.startswith(AS_JSON):
        return json.loads(value.removeprefix(AS_JSON))
    return value


def node_table(graph: Graph, parameters: dict[str, Any]) -> list[NodeEntry]:
    """`parameters` are the learner's. It briefs the others, or in serve mode the policy does."""
    mode = graph.mode or ("serve" if graph.driver else "train")
    if mode == "join":
        return _pair(graph, parameters)
    run = {"run": parameters["run"]} if "run" in parameters else {}
    if not run and (mode == "serve" or graph.driver):
        raise CuriousError("name the folder of a trained run: --run RUN, or run:=RUN")
    if graph.stand_in and not graph.driver:
        raise CuriousError("the stand-in needs a driver file to stand in for")
    driver = {"driver": graph.driver}
    nodes: dict[str, dict[str, Any]] = (
        {"robot_bridge": driver} if graph.driver else {"sim_bridge": {}}
    )
    if mode == "serve":
        nodes["policy"] = {"mode": mode} | run | _for_serving(parameters)
    else:
        on_robot = {"on_robot": True} if graph.driver else {}
        nodes |= {"policy": {}, "learner": parameters | on_robot, "task_selector": {}}
    nodes |= {"stand_in": driver | run} if graph.stand_in else {}
    nodes |= {"viewer": {}} if graph.view else {}
    nodes |= {"recorder": {}} if graph.record else {}
    return [node_entry(graph, name, values) for name, values in nodes.items()]


def node_entry(graph: Graph, name: str, parameters: dict[str, Any]) -> NodeEntry:
    if not graph.network:
        loopback_variables(os.environ)  # Each node checks too, but one refusal is enough.
    namespace = "/" + graph.namespace.strip("/")
    if not re.fullmatch(r"/|(/[A-Za-z_]\w*)+", namespace, re.ASCII):
        raise CuriousError(f"{namespace!r} is no ROS namespace; use letters, digits, _ and /")
    return NodeEntry(name, namespace, [NETWORK_FLAG] if graph.network else [], parameters)


def _pair(graph: Graph, parameters: dict[str, Any]) -> list[NodeEntry]:
    """In a namespace of its own, inside the graph's."""
    extras = {name for name in ("driver", "stand_in", "view", "record") if getattr(graph, name)}
    for name in extras | parameters.keys() - PLAIN_FIELDS:
        raise CuriousError(f"a pair that joins is told all by the graph; leave {name} out")
    own = graph._replace(namespace=f"{graph.namespace.strip('/')}/pair_{token_hex(4)}")
    return [node_entry(own, "sim_bridge", {}), node_entry(own, "policy", {"mode": "join"})]


def _for_serving(parameters: dict[str, Any]) -> dict[str, Any]:
    names = {"world": "world", "stop.seconds": "seconds"}
    for name in parameters.keys() - {*names, *PLAIN_FIELDS, "run"}:
        raise CuriousError(f"{name} is for training, and the mode is serve; leave it out")
    return {ours: parameters[name] for name, ours in names.items() if name in parameters}


class Deaths:
    """What is to follow when a node's process ends."""

    def __init__(self) -> None:
        self._times: dict[str, list[float]] = defaultdict(list)

    def calls_for_respawn(self, name: str, status: int) -> bool:
        """Otherwise the whole graph ends. Raises an error if the node dies again and again."""
        if status == 1 or not failure(status):
            return False
        now = time.monotonic()
        self._times[name] = [then for then in self._times[name] if now - then < DEATHS_WINDOW]
        self._times[name].append(now)
        if len(self._times[name]) >= MOST_DEATHS:
            raise CuriousError(f"node {name} has died {MOST_DEATHS} times in {DEATHS_WINDOW} s")
        return True


def failure(status: int) -> bool:
    """Whether a node ended badly. A stop signal kills one that is just starting, with no harm."""
    return status not in (0, -signal.SIGINT, -signal.SIGTERM)
