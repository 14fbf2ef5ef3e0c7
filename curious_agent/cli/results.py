"""The commands that take a trained run."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from curious_agent.cli.options import (
    PATH,
    example,
    stacked,
)
from curious_agent.errors import install_command


@click.command("eval", epilog=example("eval runs/hook --episodes 500 --json"))
@click.argument("run", type=PATH)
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
    from curious_agent.app.evaluate import evaluate, usual_episodes
    from curious_agent.runs.folder import command_of, read_policy_file

    success = evaluate(run, episodes=episodes, seed=seed, substep=substep, env=env)
    stored = read_policy_file(run)
    episodes = episodes or usual_episodes(stored)
    if command_of(stored) == "explore":
        said = f"Mean score in {episodes} episodes: {success['score']:,.2f}"
        click.echo(json.dumps(success | {"episodes": episodes}) if as_json else said)
        return
    if as_json:
        click.echo(json.dumps({"success": success, "episodes": episodes}))
        return
    click.echo(f"Success in {episodes} episodes of each module:")
    for module, rate in success.items():
        click.echo(f"  {module:{max(map(len, success))}}  {rate:.3f}")


_show_options = stacked(
    click.option("--video", type=PATH, metavar="FILE", help="Write a .gif or an .mp4 instead."),
    click.option(
        "--episodes",
        type=click.IntRange(min=1),
        metavar="N",
        help="[default: no end; in a video, one for each module]",
    ),
    click.option("--seed", default=0, metavar="N", help="Of the starts and goals.  [default: 0]"),
    click.option(
        "--port",
        type=click.IntRange(1024, 65535),
        default=8080,
        metavar="N",
        help="[default: 8080]",
    ),
    click.option("--open/--no-open", "opens", default=True, help="Open the view in a browser."),
)


@click.command(epilog=example("play runs/hook", "play runs/hook --module box --video box.gif"))
@click.argument("run", type=PATH)
@click.option("--module", metavar="NAME", help="[default: each in turn]")
@_show_options
def play(
    run: Path,
    module: str | None,
    video: Path | None,
    episodes: int | None,
    seed: int,
    port: int,
    opens: bool,
) -> None:
    """Show the policy of RUN in the browser, or write a video of it."""
    from curious_agent.app.show.performance import performance

    def ready(address: str) -> None:
        click.echo(f"View: {address}  (Ctrl-C ends it)")
        if opens:
            click.launch(address)

    if video:
        from curious_agent.app.show.video import write_video

        frames = write_video(performance(run, module, seed), video.expanduser(), episodes)
        click.echo(f"Wrote {video}, of {frames} frames.")
    else:
        from curious_agent.app.show.browser import show

        show(performance(run, module, seed), port, episodes, ready)


@click.command(epilog=example("demo", "demo --video demo.gif"))
@_show_options
@click.pass_context
def demo(context: click.Context, /, video: Path | None, **options: Any) -> None:
    """Show a trained arm that pulls in a box with a hook."""
    from curious_agent.app.show.performance import DEMO

    if not (video or find_spec("viser")):
        video = Path("curious-agent-demo.gif")
        click.echo(f"For a live view in the browser, run: {install_command('view')}")
    context.invoke(play, run=DEMO, module="box", video=video, **options)


@click.command(epilog=example("report runs/hook", "report runs/widths --out widths.html"))
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=PATH)
@click.option(
    "--out", type=PATH, metavar="FILE", help="[default: report.html; of one RUN, in that folder]"
)
def report(runs: list[Path], out: Path | None) -> None:
    """Write one HTML page about runs, or about folders of runs."""
    from curious_agent.app.report.page import report

    out = out or Path(*runs[: len(runs) == 1], "report.html")
    report(runs, out)
    click.echo(f"Wrote {out}")


@click.command(epilog=example("export runs/hook --out hook.onnx"))
@click.argument("run", type=PATH)
@click.option("--out", type=PATH, metavar="FILE", help="[default: RUN/policy.onnx]")
def export(run: Path, out: Path | None) -> None:
    """Write the policy of RUN as ONNX, with a description."""
    from curious_agent.app.export import export

    out = export(run.expanduser(), out)
    click.echo(f"Wrote {out} and its description, {out}.json")
