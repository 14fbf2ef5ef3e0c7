"""Success on the tasks that gymnasium-robotics ships, with default settings."""

from pathlib import Path
from statistics import median

import click

import curious_agent
from benchmarks.trial import Seeds, trial

MAZES = ("PointMaze_Medium-v3", "PointMaze_Large-v3")
PUBLISHED = {
    "FetchReach-v4": (10_000, 1.0),
    "FetchPush-v4": (43_000, 0.9),
    "FetchPickAndPlace-v4": (138_000, 0.9),
    "FetchSlide-v4": (350_000, 0.6),
}
"""Steps, and the best success that is published for them. docs/performance.md has the sources."""


def pick(folder: Path, seeds: Seeds) -> None:
    _measure(folder, seeds, "train pick", 0.9, env="FetchPickAndPlace-v4")


def mazes(folder: Path, seeds: Seeds) -> None:
    for id in MAZES:
        _measure(folder, seeds, f"train {id} --seconds 300 --target 0.8", 0.8, env=id)


def fetch(folder: Path, seeds: Seeds) -> None:
    for id, (steps, success) in PUBLISHED.items():
        target = round(2 / 3 * success, 2)
        _measure(folder, seeds, f"train {id} --steps {steps} --target {target}", target, env=id)


def _measure(
    folder: Path, seeds: Seeds, command: str, target: float, env: str | None = None
) -> None:
    rates: list[float] = []
    for seed in seeds:
        rates += curious_agent.evaluate(trial(folder, command, seed).folder, env=env).values()
    click.echo(f"{command}: median {median(rates):.3f} of {rates} (target: {target:.2f})")
