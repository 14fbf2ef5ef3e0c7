"""Training as people watch it: a live table on a terminal, plain lines anywhere else."""

import shlex
from typing import Self

from rich import box
from rich.console import Console
from rich.live import Live
from rich.table import Table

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
        self._first: Status | None = None
        self._printed: object = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def __call__(self, status: Status) -> None:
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


def _cells(status: Status) -> dict[str, dict[str, str]]:
    """For each module, the text of each column."""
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


def _table(status: Status, headline: str) -> Table:
    rows = _cells(status)
    table = Table("module", *rows[status.modules[0]], title=headline, box=box.SIMPLE_HEAD)
    for name, cells in rows.items():
        table.add_row(name, *cells.values())
    return table


def _phrases(status: Status) -> list[str]:
    return [
        f"{name}: " + " ".join(f"{column} {text}" for column, text in cells.items())
        for name, cells in _cells(status).items()
    ]


def _summary(status: Status) -> str:
    assert status.ending and status.metrics
    row, width = status.metrics, max(map(len, status.modules))
    lines = [
        f"{ENDINGS[status.ending]} after {row['steps']:,} steps and {row['seconds']:.0f} s.",
        f"Skills, each tested on {row['episodes']} episodes:",
        *(
            f"  {name:{width}}  {rate:.2f}  plan: {' -> '.join(row['plan'][name])}"
            for name, rate in status.success.items()
        ),
    ]
    if row["diverged"]:
        lines.append(f"Episodes left out because the simulation diverged: {row['diverged']}")
    folder = shlex.quote(str(status.folder))
    if status.ending == "interrupted":
        return "\n".join([*lines, f"Go on with: curious-agent train --out {folder} --resume"])
    return "\n".join([*lines, f"Test it with: curious-agent eval {folder}"])
