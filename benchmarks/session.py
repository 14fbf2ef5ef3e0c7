"""A running `curious-agent stack`, and a node of our own beside it. ROS must be sourced."""

import os
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import psutil

from benchmarks.trial import COMMAND, trial
from curious_agent.app import network
from curious_agent.app.graph import REMAP_ARGUMENTS
from curious_agent.errors import CuriousError

PATIENCE = 60
"""s. Anything slower has hung."""


class Session:
    def __init__(self, process: psutil.Popen, link: Any, client: Any) -> None:
        self.process, self.link, self.client = process, link, client

    def listen(self, kind: Any, topic: str) -> list[Any]:
        """A list that grows."""
        heard: list[Any] = []
        self.link.node.create_subscription(kind, topic, lambda message: heard.append(message), 100)
        return heard

    def until(self, condition: Any) -> None:
        if not self.link.wait(condition, PATIENCE):
            raise CuriousError("the graph has hung")

    def start_afresh(self) -> None:
        """Have the stand-in lay the scene out, and activate the robot."""
        with suppress(CuriousError):
            self.client.switch("deactivate")
        self.client.trigger("reset_scene")
        self.activate()

    def activate(self) -> None:
        for _ in range(PATIENCE):
            self.link.wait(seconds=0.3)
            with suppress(CuriousError):
                self.client.switch("activate")
                self.link.wait(seconds=0.1)
                return
        self.client.switch("activate")


def nodes_of(stack: psutil.Process) -> dict[str, psutil.Process]:
    """By name."""
    nodes: dict[str, psutil.Process] = {}
    for child in stack.children():
        with suppress(psutil.Error):
            nodes |= {Path(w).name: child for w in child.cmdline() if "/curious_ros/" in w}
    return nodes


@contextmanager
def session(*flags: object, cwd: Path | None = None) -> Iterator[Session]:
    _start_ros()
    from rclpy.node import Node

    from curious_ros.client import Client
    from curious_ros.link import Link

    namespace = f"/bench_{uuid.uuid4().hex}"
    remaps = ["--ros-args", *REMAP_ARGUMENTS]
    command = [str(each) for each in (COMMAND, "stack", *flags, "--namespace", namespace)]
    link = Link("bench", [], partial(Node, namespace=namespace, cli_args=remaps))
    with link, psutil.Popen(command, stdout=subprocess.DEVNULL, cwd=cwd) as process:
        try:
            yield Session(process, link, Client(link, PATIENCE))
        finally:
            if process.poll() is None:
                process.terminate()


def trained(folder: Path, seed: int) -> Path:
    """A run of `hook-real`, which the parts share."""
    return trial(folder, "train hook-real --target 0.95 --steps 2400000", seed).folder


@cache
def _start_ros() -> Any:
    os.environ.update(network.loopback_variables(os.environ))
    import rclpy

    rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    keeper = rclpy.create_node("keeper")  # DDS ends with the last node.
    network.tie_sockets_to_loopback()
    return keeper
