"""The commands of the ROS 2 graph."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from curious_agent.cli.options import PATH, example, takes_request, world_options
from curious_agent.errors import CuriousError

if TYPE_CHECKING:
    from curious_agent.app.request import Request

CALLS = ("skills", "achieve", "pause", "resume", "save", "reset", "activate", "deactivate")
_namespace_option = click.option("--namespace", default="", metavar="NAME", help="Of the nodes.")
_network_option = click.option(
    "--network", is_flag=True, help="Leave loopback, and use your own DDS settings."
)


@click.command(epilog=example("stack hook --view", "stack --mode serve --run runs/hook"))
@world_options
@takes_request()
@click.option(
    "--mode",
    type=click.Choice(["train", "serve", "join"]),
    help="Learn; pursue the goals that are sent; or add a simulator and a policy to a graph that"
    " learns.  [default: train; with a driver, serve]",
)
@click.option("--run", type=PATH, metavar="DIR", help="The same as --out.")
@click.option("--driver", metavar="FILE", help="Drive a real arm, which this file describes.")
@click.option("--stand-in", is_flag=True, help="Start a simulated driver too, for a dry run.")
@click.option("--view", is_flag=True, help="Show it in the browser.")
@click.option("--record", is_flag=True, help="Write a bag into bags/.")
@_namespace_option
@_network_option
def stack(request: "Request", run: Path | None, **options: Any) -> None:
    """Train or serve across ROS 2 nodes. Nothing needs to be sourced."""
    from curious_agent.app.graph import Graph, node_table
    from curious_agent.app.stack import run_nodes

    if run and request.out:
        raise CuriousError("give either --run or --out; they are the same")
    graph = Graph(**{name: value for name, value in options.items() if value})
    parameters = request.model_copy(update={"out": run or request.out}).to_parameters()
    sys.exit(run_nodes(node_table(graph, parameters)))


@click.command(
    context_settings={"ignore_unknown_options": True},
    epilog=example("call skills", "call achieve reach 1.3 0.7 0.5"),
)
@click.argument("what", type=click.Choice(CALLS))
@click.argument("module", required=False)
@click.argument("goal", nargs=3, type=float, required=False, metavar="[X Y Z]")
@click.option("--frame", default="scene", show_default=True, help="Of the goal.")
@click.option("--timeout", default=0.0, metavar="SECONDS", help="[default: an episode's length]")
@_namespace_option
@_network_option
def call(what: str, namespace: str, network: bool, **goal: Any) -> None:
    """Call a running graph, with no `ros2` command. Only `achieve` takes a module and a goal."""
    from curious_agent.app.graph import Graph, as_parameter, node_entry
    from curious_agent.app.stack import run_nodes

    if {goal["module"] is None, goal["goal"] is None} != {what != "achieve"}:
        raise CuriousError("`achieve`, and it alone, takes a module and a goal: MODULE X Y Z")
    parameters = {"request": as_parameter({"what": what, **goal})}
    graph = Graph(namespace=namespace, network=network)
    sys.exit(run_nodes([node_entry(graph, "call", parameters)], respawn=False))
