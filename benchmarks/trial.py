"""One run of the real command, timed from outside, and kept."""

import json
import re
import shutil
import subprocess
import sys
import time
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import click
import psutil

from curious_agent.app.milestones import task_success
from curious_agent.runs.folder import METRICS, RunFolder
from curious_agent.runs.metrics import Row
from curious_agent.runs.storage import write_atomically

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


def kept(folder: Path, name: str, measure: Callable[[Path], Any]) -> tuple[Path, Any]:
    """A place in `folder`, and what `measure` gave there. Only an unfinished one is repeated."""
    words = re.sub(r"[^\w.=]+", "-", name)[-100:]
    place = folder / f"{words}-{zlib.crc32(name.encode()):08x}"
    result = place.with_name(f"{place.name}.json")
    if not result.exists():
        shutil.rmtree(place, ignore_errors=True)
        write_atomically(result, json.dumps(measure(place)).encode())
    return place, json.loads(result.read_text())


def trial(folder: Path, command: str, seed: int) -> Trial:
    """Run `curious-agent COMMAND` with a run folder in `folder`, and say how it went."""
    command = f"{command} --seed {seed}"
    out, (seconds, memory) = kept(folder, command, partial(_watched, command))
    result = Trial(out, seconds, RunFolder(out).read_metrics(), memory)
    click.echo(f"{command}: {result}")
    return result


def untimed(folder: Path, command: str, seeds: Seeds) -> list[Trial]:
    """A trial for each seed, where only steps and success count. They share the machine."""
    return side_by_side(partial(trial, folder, command), seeds)


def _watched(command: str, out: Path) -> tuple[float, list[tuple[int, float]]]:
    start, memory = time.monotonic(), []
    arguments = [str(each) for each in (COMMAND, *command.split(), "--out", out)]
    with psutil.Popen(arguments, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            rows = RunFolder(out).read_metrics() if (out / METRICS).exists() else []
            memory.append((rows[-1]["steps"] if rows else 0, process.memory_info().rss / 1e6))
            time.sleep(0.1)
    if process.returncode:
        raise click.ClickException(f"{' '.join(arguments)} failed")
    return time.monotonic() - start, memory


def side_by_side(measure: Callable[[Any], Any], cases: Iterable[Any]) -> list[Any]:
    """Two at a time, for figures that do not rest on having the machine to themselves."""
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(measure, cases))


def seconds_of(*command: object) -> float:
    start = time.monotonic()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - start


def medians(trials: list[Trial]) -> tuple[float, float]:
    """Seconds and steps."""
    return median(each.seconds for each in trials), median(each.steps for each in trials)
