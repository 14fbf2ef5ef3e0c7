"""One run of the real command, timed from outside."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click
import psutil

from curious_agent.app.milestones import task_success
from curious_agent.runs.folder import METRICS, RunFolder
from curious_agent.runs.metrics import Row

COMMAND = Path(sys.executable).with_name("curious-agent")
Seeds = tuple[int, ...]


class Trial(NamedTuple):
    folder: Path
    seconds: float
    """Wall time of the whole command."""
    rows: list[Row]
    memory: list[tuple[int, float]]
    """Steps at the newest evaluation, and resident MB, ten times a second."""

    @property
    def steps(self) -> int:
        return int(self.rows[-1]["steps"])

    def __str__(self) -> str:
        if "score" in (last := self.rows[-1]):
            return f"{self.seconds:.0f} s, {self.steps:,} steps, score {last['score']}"
        plans = ", ".join(" > ".join(last["plan"][name]) for name in task_success(last))
        return (
            f"{self.seconds:.0f} s, {self.steps:,} steps, {task_success(last)},"
            f" diverged {last['diverged']}, plans: {plans}"
        )


def trial(folder: Path, command: str, seed: int) -> Trial:
    """Run `curious-agent COMMAND` with a new run folder in `folder`, and say how it went."""
    out = folder / str(len(list(folder.iterdir())))
    start, memory = time.monotonic(), []
    arguments = [str(each) for each in (COMMAND, *command.split(), "--seed", seed, "--out", out)]
    with psutil.Popen(arguments, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            rows = RunFolder(out).read_metrics() if (out / METRICS).exists() else []
            memory.append((rows[-1]["steps"] if rows else 0, process.memory_info().rss / 1e6))
            time.sleep(0.1)
    if process.returncode:
        raise click.ClickException(f"{' '.join(arguments)} failed")
    result = Trial(out, time.monotonic() - start, RunFolder(out).read_metrics(), memory)
    click.echo(f"{command}, seed {seed}: {result}")
    return result


def medians(trials: list[Trial]) -> tuple[float, float]:
    """Seconds and steps."""
    return median(each.seconds for each in trials), median(each.steps for each in trials)
