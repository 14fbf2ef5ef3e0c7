"""What the two launch files share. It runs in `ros2 launch`, outside our virtual environment."""

import os
import time
from functools import partial
from pathlib import Path

from ament_index_python import get_package_share_path
from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.events.process import ProcessExited
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from curious_agent.app import graph
from curious_agent.app.network import loopback_variables
from curious_agent.errors import CuriousError

ARGUMENTS = {
    "run": "The run folder. To train in simulation, a new one in runs/ if empty.",
    "steps": "Stop after this many steps.",
    "seconds": "Stop after this much wall time.",
    "namespace": "The namespace of the nodes.",
}
SWITCHES = {
    "rviz": "Open rviz2.",
    "view": "Show it in the browser.",
    "record": "Write a bag into bags/.",
    "network": "Leave loopback, and use your own DDS settings.",
}
PARAMETERS = {"scene": "world", **{name: name for name in ("agent", "seed", "config", "run")}}
PARAMETERS |= {name: f"stop.{name}" for name in ("steps", "seconds", "target")}
"""The learner's name for each argument that is one of its parameters."""
RESPAWN_DELAY = 0.3
"""s, in which `_on_exit` can still end the launch instead."""


def description(
    arguments: dict[str, str], switches: dict[str, str], mode: str, required: tuple[str, ...] = ()
) -> LaunchDescription:
    """With these beside the shared ones, each with its help text. `mode` is the default."""
    texts, flags = arguments | ARGUMENTS, switches | SWITCHES
    declared = [
        DeclareLaunchArgument(
            name, default_value=None if name in required else "", description=text
        )
        for name, text in texts.items()
    ]
    declared += [
        DeclareLaunchArgument(
            name, default_value="false", description=text, choices=["true", "false"]
        )
        for name, text in flags.items()
    ]
    modes = DeclareLaunchArgument(
        "mode",
        default_value=mode,
        description="Learn, pursue goals, or add a simulator and a policy to a graph that learns.",
        choices=["train", "serve", "join"],
    )
    nodes = OpaqueFunction(function=_nodes, args=[[*texts, "mode"], list(flags)])
    return LaunchDescription([*declared, modes, nodes])


def _nodes(context: LaunchContext, texts: list[str], flags: list[str]) -> list[Node]:
    values = context.launch_configurations
    given = {name: values[name] for name in texts if values[name]}
    given |= {name: values[name] == "true" for name in flags}
    for name in given.keys() & {"run", "config"}:  # So that none is taken for a number.
        given[name] = str(Path(given[name]).expanduser().absolute())
    parameters = {ours: given[name] for name, ours in PARAMETERS.items() if name in given}
    parameters |= {"resume": given.get("resume", False), "started": time.monotonic()}
    parameters["launch"] = graph.launch_name()
    layout = graph.Graph(**{name: given[name] for name in given.keys() & graph.Graph._fields})
    deaths, table = graph.Deaths(), graph.node_table(layout, parameters)
    nodes = [
        Node(
            package=graph.PACKAGE,
            executable=node.name,
            namespace=node.namespace,
            arguments=node.arguments,
            remappings=graph.REMAPPINGS,
            parameters=[
                {k: ParameterValue(v, value_type=type(v)) for k, v in node.parameters.items()}
            ],
            output="screen",
            additional_env={"PYTHONUNBUFFERED": "1"},
            sigkill_timeout=str(graph.PATIENCE),
            respawn=True,
            respawn_delay=RESPAWN_DELAY,
            on_exit=partial(_on_exit, deaths),
        )
        for node in table
    ]
    return [_rviz(table[0].namespace, layout.network), *nodes] if given["rviz"] else nodes


def _rviz(namespace: str, network: bool) -> Node:
    return Node(
        package="rviz2",
        executable="rviz2",
        namespace=namespace,
        arguments=["-d", str(get_package_share_path("curious_agent") / "launch/curious.rviz")],
        remappings=graph.REMAPPINGS,
        additional_env={} if network else loopback_variables(os.environ),
    )


def _on_exit(deaths: graph.Deaths, event: ProcessExited, context: LaunchContext) -> Shutdown | None:
    """A node that dies is respawned. One that ends takes the rest along, and an error fails all."""
    if not context.is_shutdown and deaths.calls_for_respawn(event.process_name, event.returncode):
        return None
    if graph.failure(event.returncode):
        raise CuriousError(f"{event.process_name} failed")
    return None if context.is_shutdown else Shutdown()
