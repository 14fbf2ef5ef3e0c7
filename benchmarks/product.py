"""The commands around training: how soon they answer, and how they scale."""

import json
import time
from pathlib import Path
from statistics import median

import click

from benchmarks.trial import COMMAND, Seeds, medians, seconds_of, trial

LARGER_SCENE = Path(__file__).parents[1] / "examples/hook-and-puck.yaml"
SWEPT_STEPS = 112_000


def answers(folder: Path, seeds: Seeds) -> None:
    """The report's run has the lines of metrics of ten usual runs, and a short run's policy."""
    often = "--set evaluation.every=1 --set evaluation.episodes=1 --set worlds=8"
    run = trial(folder, f"train hook --steps 14000 {often}", seeds[0]).folder
    for name, target, arguments in (
        ("--help", 0.5, ["--help"]),
        ("demo, to the end of an episode", 10, ["demo", "--no-open", "--episodes", 1]),
        ("demo as a GIF", 10, ["demo", "--video", folder / "demo.gif"]),
        ("report", 5, ["report", run]),
    ):
        seconds = median(seconds_of(COMMAND, *arguments) for _ in range(3))
        click.echo(f"{name}: {seconds:.2f} s (target: {target})")


def sweep(folder: Path, seeds: Seeds) -> None:
    """Two runs of the usual length on two cores, against the same on one core, in a row."""
    grid = {"worlds": ["hook"], "seeds": seeds[:2], "settings": {"stop": {"steps": SWEPT_STEPS}}}
    (out := folder / f"sweep-{time.time_ns()}").mkdir()
    (out / "sweep.yaml").write_text(json.dumps(grid))
    together = seconds_of(COMMAND, "sweep", out / "sweep.yaml", "--out", out, "--jobs", 2)
    one_core = ["taskset", "-c", 0, COMMAND, "train", "hook", "--steps", SWEPT_STEPS]
    apart = sum(seconds_of(*one_core, "--seed", s, "--out", out / str(s)) for s in seeds[:2])
    click.echo(f"sweep: {together:.0f} s, {apart / together:.2f} times sooner (target: 1.8)")


def init(folder: Path, seeds: Seeds) -> None:
    first = trial(folder, "train hook --target 0.97", 0).folder
    for name, flags in {"afresh": "", "with --init": f"--init {first}"}.items():
        seconds, steps = medians([trial(folder, f"train {LARGER_SCENE} {flags}", s) for s in seeds])
        click.echo(f"{name}: {seconds:.0f} s, {steps:,.0f} steps")
