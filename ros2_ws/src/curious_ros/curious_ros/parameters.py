"""ROS parameters, from the same schemas as the command line and the files."""

from typing import Any, TypeVar

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node

from curious_agent.app.graph import as_parameter, from_parameter
from curious_agent.settings import Settings, Values

S = TypeVar("S", bound=Settings)
EVERY_NODES = ("use_sim_time", "start_type_description_service")
LIMITS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}


def given(node: Node) -> Values:
    """Those that the node was started with. They are taken back, for `declare` to describe."""
    values = {name: each.value for name, each in node.get_parameters_by_prefix("").items()}
    values = {name: value for name, value in values.items() if name not in EVERY_NODES}
    for name in values:
        node.undeclare_parameter(name)
    return values


def declare(node: Node, settings: Settings, prefix: str = "") -> None:
    """Each by its dotted name. They are read-only, since a run's settings are part of the run."""
    plain = settings.model_dump(mode="json")
    for name, field in type(settings).model_fields.items():
        if isinstance(group := getattr(settings, name), Settings):
            declare(node, group, f"{prefix}{name}.")
            continue
        descriptor = ParameterDescriptor(
            description=field.description or "",
            additional_constraints=", ".join(_constraints(field)),
            read_only=True,
        )
        value = as_parameter(plain[name])
        node.declare_parameter(prefix + name, value, descriptor, ignore_override=True)


def read(node: Node, schema: type[S]) -> S:
    """The node's parameters: checked, declared and described."""
    settings = schema.checked({name: from_parameter(each) for name, each in given(node).items()})
    declare(node, settings)
    return settings


def _constraints(field: Any) -> list[str]:
    choices = [each for each in getattr(field.annotation, "__args__", ()) if isinstance(each, str)]
    limits = [
        f"{words} {getattr(rule, key)}"
        for rule in field.metadata
        for key, words in LIMITS.items()
        if hasattr(rule, key)
    ]
    return [" or ".join(choices)] if choices else limits
