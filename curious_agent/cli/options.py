"""What several commands take."""

import functools
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]
PATH = click.Path(path_type=Path, readable=False)
SCENES = sorted(path.stem for path in Path(__file__).parents[2].glob("sim_bridge/scenes/*.yaml"))
EXPLORE_FLAGS = ("reward", "curiosity_weight", "game_weight", "sticky_actions")


def example(*lines: str) -> str:
    """For a command's help."""
    return "\b\nFor example:\n" + "\n".join(f"  curious-agent {line}" for line in lines)


def stacked(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda f, option: option(f), options[::-1], command)


def _complete_world(context: object, parameter: object, start: str) -> list[Any]:
    from click.shell_completion import CompletionItem

    names = [name for name in (*SCENES, "arena") if name.startswith(start)]
    return names or [CompletionItem(start, type="file")]


world_options = stacked(
    click.argument("world", required=False, shell_complete=_complete_world),
    click.option("--agent", metavar="NAME", help="The agent.  [default: default]"),
    click.option("--init", type=PATH, metavar="RUN", help="Start with this run's skills."),
)
setting_options = stacked(
    click.option("--config", type=PATH, metavar="FILE", help="A YAML file of settings."),
    click.option(
        "--set",
        "assignments",
        multiple=True,
        metavar="KEY=VALUE",
        help="One setting, such as learner.width=64. May be repeated.",
    ),
)


def takes_request(explores: bool = False) -> Callable[[Command], Command]:
    """Give a command the flags that describe a run, gathered in a `Request`."""
    target = "mean game score" if explores else "success on all modules"

    def decorate(command: Command) -> Command:
        @click.option("--seed", type=int, metavar="N", help="The random seed.  [default: 0]")
        @click.option(
            "--device",
            type=click.Choice(["auto", "cpu", "cuda"]),
            help="Where the networks learn.  [default: auto]",
        )
        @setting_options
        @click.option(
            "--out", type=PATH, metavar="DIR", help="The run folder.  [default: in runs/]"
        )
        @click.option("--resume", is_flag=True, help="Go on from the checkpoint in --out.")
        @click.option("--steps", type=float, metavar="N", help="Stop after this many steps.")
        @click.option("--seconds", type=float, metavar="N", help="Stop after this much wall time.")
        @click.option("--target", type=float, metavar="P", help=f"Stop at this {target}.")
        @click.option("--tensorboard", is_flag=True, help="Also log for TensorBoard.")
        @functools.wraps(command)
        def with_request(out: Path | None, resume: bool, **rest: Any) -> None:
            started = time.monotonic()
            from curious_agent.app.request import FLAGS, Request

            flags = {name: rest.pop(name) for name in (*FLAGS, *EXPLORE_FLAGS) if name in rest}
            flags["tensorboard"] = flags["tensorboard"] or None  # If absent, the config says.
            values = values_of(rest.pop("config"), rest.pop("assignments"), explores, **flags)
            command(Request(values=values, out=out, resume=resume, started=started), **rest)

        return with_request

    return decorate


def values_of(config: Path | None, assignments: list[str], explores: bool, **flags: Any) -> Any:
    from curious_agent.app.request import given_values
    from curious_agent.runs.config import Config
    from curious_agent.runs.config_file import read_assignment
    from curious_agent.runs.explore_config import ExploreConfig

    schema = ExploreConfig if explores else Config
    return given_values(config, *map(read_assignment, assignments), schema=schema, **flags)
