"""Train in simulation, across the four nodes."""

import time
from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.events.process import ProcessExited
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from curious_agent.app.graph import PACKAGE, PATIENCE, failure, node_table
from curious_agent.errors import CuriousError

ARGUMENTS = {
    "scene": "A built-in scene, a scene file or a Gymnasium id.",
    "agent": "The agent.",
    "seed": "The random seed.",
    "config": "A YAML file of settings.",
    "run": "The run folder; a new one in runs/ if empty.",
    "steps": "Stop after this many steps.",
    "seconds": "Stop after this much wall time.",
    "target": "Stop at this success on all modules.",
    "namespace": "The namespace of the nodes.",
}
SWITCHES = {
    "resume": "Go on from the checkpoint in the run folder.",
    "network": "Leave loopback, and use your own DDS settings.",
}
PARAMETER_NAMES = {"scene": "world"} | {
    key: f"stop.{key}" for key in ("steps", "seconds", "target")
}


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(name, default_value="", description=text)
        for name, text in ARGUMENTS.items()
    ]
    switches = [
        DeclareLaunchArgument(
            name, default_value="false", description=text, choices=["true", "false"]
        )
        for name, text in SWITCHES.items()
    ]
    return LaunchDescription([*arguments, *switches, OpaqueFunction(function=_nodes)])


def _nodes(context: LaunchContext) -> list[Node]:
    given = context.launch_configurations
    parameters = {PARAMETER_NAMES.get(name, name): given[name] for name in ARGUMENTS if given[name]}
    namespace = parameters.pop("namespace", None)
    for name in parameters.keys() & {"run", "config"}:  # So that none is taken for a number.
        parameters[name] = str(Path(parameters[name]).expanduser().absolute())
    parameters |= {"resume": given["resume"] == "true", "started": time.monotonic()}
    return [
        Node(
            package=PACKAGE,
            executable=node.name,
            namespace=namespace,
            arguments=node.arguments,
            parameters=[
                {k: ParameterValue(v, value_type=type(v)) for k, v in node.parameters.items()}
            ],
            output="screen",
            additional_env={"PYTHONUNBUFFERED": "1"},
            sigkill_timeout=str(PATIENCE),
            on_exit=_end_all,
        )
        for node in node_table(parameters, namespace or "", given["network"] == "true")
    ]


def _end_all(event: ProcessExited, context: LaunchContext) -> Shutdown | None:
    """No node is of use without the others. An error makes `ros2 launch` fail too."""
    if failure(event.returncode):
        raise CuriousError(f"{event.process_name} failed")
    return None if context.is_shutdown else Shutdown()
