"""The commands that learn in this process, or on Ray."""

import shlex
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curious_agent.cli.options import (
    PATH,
    example,
    setting_options,
    stacked,
    takes_request,
    values_of,
    world_options,
)

if TYPE_CHECKING:
    from curious_agent.app.request import Request

REWARDS = click.Choice(["bayesian", "divergence", "icm", "extrinsic"])


@click.command(
    epilog=example(
        "train hook --out runs/hook", "train my-scene.yaml --init runs/hook --seconds 120"
    )
)
@world_options
@takes_request()
def train(request: "Request") -> None:
    """Learn the skills of WORLD, a scene, a scene file or a Gymnasium id.

    The built-in scenes are hook, hook-real, cubes, pick, shift and arena.

    With no --steps, --seconds or --target, it stops at success 0.9 (in the arena, a mean of 0.65)
    or after 1.2M steps.
    """
    from curious_agent.app.train import training
    from curious_agent.cli.display import Display
    from curious_agent.runs.course import watched

    with Display() as display:
        watched(training(request), display)


@click.command(epilog=example("explore ALE/Breakout-v5 --reward bayesian --steps 200000"))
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
@takes_request(explores=True)
def explore(request: "Request") -> None:
    """Play any Gymnasium environment out of curiosity, with PPO.

    With no --steps, --seconds or --target, it stops after 1M steps.
    """
    from curious_agent.app.explore import exploring
    from curious_agent.cli.display import Display
    from curious_agent.runs.course import watched

    with Display() as display:
        watched(exploring(request), display)


_ray_options = stacked(
    click.option(
        "--jobs",
        type=click.IntRange(1, 10_000),
        metavar="N",
        help="Runs at a time.  [default: one for each core]",
    ),
    click.option(
        "--address", metavar="HOST:PORT", help="Of a Ray cluster.  [default: start a local one]"
    ),
)


@click.command(epilog=example("sweep widths.yaml --out runs/widths"))
@click.argument("file", type=PATH)
@click.option("--out", type=PATH, metavar="DIR", help="[default: runs/sweep-FILE]")
@_ray_options
def sweep(file: Path, out: Path | None, jobs: int | None, address: str | None) -> None:
    """Run the grid of worlds, agents, settings and seeds in FILE.

    It can be stopped at any time. The same command then does only what is missing.
    """
    from curious_agent.app.sweep import read_sweep
    from curious_agent.app.trials import run_trials

    out = (out or Path(f"runs/sweep-{file.stem}")).expanduser()
    run_trials(read_sweep(file.expanduser(), out), jobs, address, click.echo)
    click.echo(f"See the results with: curious-agent report {shlex.quote(str(out))}")


@click.command(epilog=example("reproduce cwyc --only hook --seeds 1"))
@click.argument("paper", type=click.Choice(["cwyc", "curious", "surprise"]))
@click.option("--out", type=PATH, metavar="DIR", help="[default: runs/reproduce-PAPER]")
@click.option("--only", default="", metavar="NAME", help="The studies whose names start so.")
@click.option("--seeds", type=click.IntRange(1, 100), metavar="N", help="[default: the study's]")
@click.option("--steps", type=float, metavar="N", help="Another budget for each run.")
@setting_options
@_ray_options
def reproduce(
    paper: str,
    out: Path | None,
    only: str,
    seeds: int | None,
    steps: float | None,
    config: Path | None,
    assignments: list[str],
    jobs: int | None,
    address: str | None,
) -> None:
    """Run a paper's comparison of agents, and write its figures.

    It can be stopped at any time. The same command goes on, also with more seeds or steps.
    """
    from curious_agent.app.reproduce.comparison import reproduce

    chosen = import_module(f"curious_agent.app.reproduce.{paper}").PAPER.only(only)
    values = values_of(config, assignments, chosen.command == "explore", steps=steps)
    out = (out or Path(f"runs/reproduce-{paper}")).expanduser()
    reproduce(chosen, out, seeds, values, jobs, address, click.echo)
