"""Train in simulation, across the four nodes."""

from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.events.process import ProcessExited
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from curious_agent.app.graph import PACKAGE, node_table
from curious_agent.app.request import FLAGS, Request, given_values
from curious_agent.app.stack import PATIENCE, failure
from curious_agent.errors import CuriousError

ARGUMENTS = {
    "scene": "The scene to learn; hook if empty.",
    "agent": "The agent; oracle if empty.",
    "seed": "The random seed; 0 if empty.",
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


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(name, default_value="", description=description)
        for name, description in ARGUMENTS.items()
    ]
    switches = [
        DeclareLaunchArgument(
            name, default_value="false", description=text, choices=["true", "false"]
        )
        for name, text in SWITCHES.items()
    ]
    return LaunchDescription([*arguments, *switches, OpaqueFunction(function=_nodes)])


def _nodes(context: LaunchContext) -> list[Node]:
    given = {name: context.launch_configurations[name] or None for name in ARGUMENTS}
    switched = {name: context.launch_configurations[name] == "true" for name in SWITCHES}
    given["world"] = given.pop("scene")
    values = given_values(given["config"], **{name: given[name] for name in FLAGS})
    request = Request(
        values=values, out=given["run"] and Path(given["run"]), resume=switched["resume"]
    )
    return [
        Node(
            package=PACKAGE,
            executable=node.name,
            namespace=given["namespace"],
            arguments=node.arguments,
            parameters=[
                {
                    key: ParameterValue(value, value_type=type(value))
                    for key, value in node.parameters.items()
                }
            ],
            output="screen",
            additional_env={"PYTHONUNBUFFERED": "1"},
            sigkill_timeout=str(PATIENCE),
            on_exit=_end_all,
        )
        for node in node_table(request, given["namespace"] or "", switched["network"])
    ]


def _end_all(event: ProcessExited, context: LaunchContext) -> Shutdown | None:
    """No node is of use without the others. An error makes `ros2 launch` fail too."""
    if failure(event.returncode):
        raise CuriousError(f"{event.process_name} failed")
    return None if context.is_shutdown else Shutdown()
