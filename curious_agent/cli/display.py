"""Training as people watch it: a live table on a terminal, plain lines anywhere else."""

import shlex
from typing import Self

from rich import box
from rich.console import Console
from rich.live import Live
from rich.table import Table

from curious_agent.runs.course import Standing
from curious_agent.runs.metrics import Row
from curious_agent.runs.run import Status

ENDINGS = {
    "target": "Met the target",
    "steps": "Reached the step limit",
    "seconds": "Reached the time limit",
    "interrupted": "Interrupted",
}


class Display:
    """Call it with each status, inside a `with` block."""

    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._live = Live(console=self._console, transient=True, auto_refresh=False)
        self._first: Standing | None = None
        self._printed: object = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def __call__(self, status: Standing) -> None:
        if self._first is None:
            self._first = status
            self._console.print(f"Run folder: {status.folder}")
        elapsed = status.seconds - self._first.seconds
        speed = (status.steps - self._first.steps) / elapsed if elapsed else 0
        headline = f"{status.steps:,} steps  {status.seconds:.0f} s  {speed:,.0f} steps/s"
        if self._console.is_interactive:
            self._live.start()
            self._live.update(_table(status, headline), refresh=True)
        elif status.metrics is not self._printed:
            self._printed = status.metrics
            self._console.print(" | ".join([headline, *_phrases(status)]))
        if status.ending:
            self._live.stop()
            self._console.print(_summary(status))


def _cells(status: Standing) -> dict[str, dict[str, str]]:
    """For each module, or for the game, the text of each column."""
    if not isinstance(status, Status):
        row = status.metrics or {}
        cells = {"score": _score(row.get("score")), "episodes": f"{row.get('episodes', 0):,}"}
        cells |= {"cells": str(row["cells"])} if row.get("cells") else {}
        return {"game": cells | {name: f"{n:.2f}" for name, n in row.get("measures", {}).items()}}
    progress, success = status.progress, status.success
    return {
        name: {
            "success": f"{success[name]:.2f}" if success else "-",
            "competence": f"{progress.competence[index]:.2f}",
            "progress": f"{progress.progress[index]:.3f}",
            "odds": f"{progress.odds[index]:.2f}",
        }
        for index, name in enumerate(status.modules)
    }


def _score(score: float | None) -> str:
    return "-" if score is None else f"{score:,.2f}"


def _table(status: Standing, headline: str) -> Table:
    rows, first = _cells(status), "module" if isinstance(status, Status) else ""
    table = Table(first, *next(iter(rows.values())), title=headline, box=box.SIMPLE_HEAD)
    for name, cells in rows.items():
        table.add_row(name, *cells.values())
    return table


def _phrases(status: Standing) -> list[str]:
    return [
        f"{name}: " + " ".join(f"{column} {text}" for column, text in cells.items())
        for name, cells in _cells(status).items()
    ]


def _summary(status: Standing) -> str:
    assert status.ending and status.metrics
    row, folder = status.metrics, shlex.quote(str(status.folder))
    lines = [f"{ENDINGS[status.ending]} after {row['steps']:,} steps and {row['seconds']:.0f} s."]
    if isinstance(status, Status):
        command, lines = "train", lines + _skills(row)
    else:
        command, lines = "explore", [*lines, f"Score in the last episodes: {_score(row['score'])}"]
    if status.ending == "interrupted":
        return "\n".join([*lines, f"Go on with: curious-agent {command} --out {folder} --resume"])
    lines.append(f"See it with: curious-agent play {folder}")
    return "\n".join([*lines, f"Test it with: curious-agent eval {folder}"])


def _skills(row: Row) -> list[str]:
    width = max(map(len, row["success"]))
    lines = [f"Skills, each tested on {row['episodes']} episodes:"]
    for name, rate in row["success"].items():
        lines.append(f"  {name:{width}}  {rate:.2f}  plan: {' -> '.join(row['plan'][name])}")
    if row["diverged"]:
        lines.append(f"Episodes left out because the simulation diverged: {row['diverged']}")
    return lines
