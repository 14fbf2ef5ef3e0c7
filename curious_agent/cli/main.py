"""The `curious-agent` command. Each sub-command imports what it needs, so `--help` is instant."""

import functools
import json
import os
import signal
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from curious_agent.errors import CuriousError

if TYPE_CHECKING:
    from curious_agent.app.request import Request

CALLS = ("skills", "achieve", "pause", "resume", "save", "reset", "activate", "deactivate")
DEVICES = click.Choice(["auto", "cpu", "cuda"])
REWARDS = click.Choice(["bayesian", "divergence", "icm", "extrinsic"])
EXPLORE_FLAGS = ("reward", "curiosity_weight", "game_weight", "sticky_actions")


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except CuriousError as error:
            raise click.ClickException(str(error)) from None
        except KeyboardInterrupt:
            sys.exit(0 if context.invoked_subcommand == "stack" else 128 + signal.SIGINT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="curious-agent")
def main() -> None:
    """A robot arm that teaches itself its skills."""


_agent_option = click.option("--agent", metavar="NAME", help="The agent.  [default: default]")
_config_option = click.option(
    "--config", type=Path, metavar="FILE", help="A YAML file of settings."
)
_set_option = click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="KEY=VALUE",
    help="One setting, such as learner.width=64. May be repeated.",
)


def _takes_request(explores: bool = False) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the flags that describe a run, gathered in a `Request`."""
    target = "mean game score" if explores else "success on all modules"

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @click.option("--seed", type=int, metavar="N", help="The random seed.  [default: 0]")
        @click.option("--device", type=DEVICES, help="Where the networks learn.  [default: auto]")
        @_config_option
        @_set_option
        @click.option(
            "--out", type=Path, metavar="DIR", help="The run folder.  [default: in runs/]"
        )
        @click.option("--resume", is_flag=True, help="Go on from the checkpoint in --out.")
        @click.option("--steps", type=float, metavar="N", help="Stop after this many steps.")
        @click.option("--seconds", type=float, metavar="N", help="Stop after this much wall time.")
        @click.option("--target", type=float, metavar="P", help=f"Stop at this {target}.")
        @functools.wraps(command)
        def with_request(out: Path | None, resume: bool, **rest: Any) -> None:
            started = time.monotonic()
            from curious_agent.app.request import FLAGS, Request

            flags = {name: rest.pop(name) for name in (*FLAGS, *EXPLORE_FLAGS) if name in rest}
            values = _values(rest.pop("config"), rest.pop("assignments"), explores, **flags)
            command(Request(values=values, out=out, resume=resume, started=started), **rest)

        return with_request

    return decorate


def _values(config: Path | None, assignments: list[str], explores: bool, **flags: Any) -> Any:
    from curious_agent.app.request import given_values
    from curious_agent.runs.config import Config
    from curious_agent.runs.config_file import read_assignment
    from curious_agent.runs.explore_config import ExploreConfig

    schema = ExploreConfig if explores else Config
    return given_values(config, *map(read_assignment, assignments), schema=schema, **flags)


@main.command()
@click.argument("world", required=False)
@_agent_option
@_takes_request()
def train(request: "Request") -> None:
    """Learn the skills of WORLD, a scene, a scene file or a Gymnasium id.

    The built-in scenes are hook, hook-real, cubes, pick, shift and arena.

    With no --steps, --seconds or --target, it stops at success 0.9 (in the arena, a mean of 0.65)
    or after 1.2M steps.
    """
    from curious_agent.app.train import training
    from curious_agent.runs.course import watched
    from curious_agent.cli.display import Display

    with Display() as display:
        watched(training(request), display)


@main.command()
@click.argument("world", metavar="GYM_ID", required=False)
@click.option("--reward", type=REWARDS, help="A bonus, or the game's reward.  [default: bayesian]")
@click.option("--curiosity-weight", type=float, metavar="W", help="Of the bonus.  [default: 1]")
@click.option(
    "--game-weight",
    type=float,
    metavar="W",
    help="Of the game's reward.  [default: 0 with a bonus]",
)
@click.option("--sticky-actions", type=float, metavar="P", help="[default: 0.25 on Atari, else 0]")
@_takes_request(explores=True)
def explore(request: "Request") -> None:
    """Play any Gymnasium environment out of curiosity, with PPO.

    For example: curious-agent explore ALE/Breakout-v5 --reward bayesian --steps 200000

    With no --steps, --seconds or --target, it stops after 1M steps.
    """
    from curious_agent.app.explore import exploring
    from curious_agent.runs.course import watched
    from curious_agent.cli.display import Display

    with Display() as display:
        watched(exploring(request), display)


_namespace_option = click.option("--namespace", default="", metavar="NAME", help="Of the nodes.")
_network_option = click.option(
    "--network", is_flag=True, help="Leave loopback, and use your own DDS settings."
)


@main.command()
@click.argument("world", required=False)
@_agent_option
@_takes_request()
@click.option(
    "--mode",
    type=click.Choice(["train", "serve"]),
    help="Learn, or pursue the goals that are sent.  [default: train; with a driver, serve]",
)
@click.option("--run", type=Path, metavar="DIR", help="The same as --out.")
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


@main.command(context_settings={"ignore_unknown_options": True})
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


@main.command("eval")
@click.argument("run", type=Path)
@click.option("--episodes", type=int, metavar="N", help="[default: 200 a module; for explore, 32]")
@click.option("--seed", default=0, show_default=True, metavar="N", help="Of the starts and goals.")
@click.option("--substep", type=float, metavar="SECONDS", help="Test at another physics step.")
@click.option("--env", metavar="GYM_ID", help="Test on this Gymnasium environment's goal instead.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def evaluate(
    run: Path,
    episodes: int | None,
    seed: int,
    substep: float | None,
    env: str | None,
    as_json: bool,
) -> None:
    """Measure the success, or the game score, of the policy in the folder RUN."""
    from curious_agent.app.evaluate import evaluate, is_explorer, usual_episodes
    from curious_agent.runs.folder import read_policy_file

    success = evaluate(run, episodes=episodes, seed=seed, substep=substep, env=env)
    stored = read_policy_file(run)
    episodes = episodes or usual_episodes(stored)
    if is_explorer(stored):
        said = f"Mean score in {episodes} episodes: {success['score']:,.2f}"
        click.echo(json.dumps(success | {"episodes": episodes}) if as_json else said)
        return
    if as_json:
        click.echo(json.dumps({"success": success, "episodes": episodes}))
        return
    click.echo(f"Success in {episodes} episodes of each module:")
    for module, rate in success.items():
        click.echo(f"  {module:{max(map(len, success))}}  {rate:.3f}")


@main.command()
@click.argument("paper", type=click.Choice(["cwyc", "curious", "surprise"]))
@click.option("--out", type=Path, metavar="DIR", help="[default: runs/reproduce-PAPER]")
@click.option("--only", default="", metavar="NAME", help="The studies whose names start so.")
@click.option("--seeds", type=click.IntRange(1, 100), metavar="N", help="[default: the study's]")
@click.option("--steps", type=float, metavar="N", help="Another budget for each run.")
@_config_option
@_set_option
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=os.cpu_count(),
    metavar="N",
    help="Runs at a time.  [default: one for each core]",
)
def reproduce(
    paper: str,
    out: Path | None,
    only: str,
    seeds: int | None,
    steps: float | None,
    config: Path | None,
    assignments: list[str],
    jobs: int,
) -> None:
    """Run a paper's comparison of agents, and write its figures.

    It can be stopped at any time. The same command goes on, also with more seeds or steps.
    """
    from curious_agent.app.reproduce.comparison import reproduce

    chosen = import_module(f"curious_agent.app.reproduce.{paper}").PAPER.only(only)
    values = _values(config, assignments, chosen.command == "explore", steps=steps)
    out = (out or Path(f"runs/reproduce-{paper}")).expanduser()
    reproduce(chosen, out, seeds, values, jobs, click.echo)
