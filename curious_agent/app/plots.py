"""Plots of metrics. Each draws several seeds of one setting on the axes that it is given."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from curious_agent.goals.arrays import Bools, Floats
from curious_agent.runs.metrics import Row
from curious_agent.runs.storage import write_atomically

Seeds = list[list[Row]]
"""The lines of metrics of each seed."""
PANEL = (4.2, 2.7)
"""Inches."""


@contextmanager
def drawing(image: BinaryIO, rows: int, columns: int) -> Iterator[Any]:
    """A grid of axes, which is written as a PNG when the block ends. Names in it stay text."""
    with matplotlib.rc_context({"text.parse_math": False}):
        figure = Figure((columns * PANEL[0], rows * PANEL[1]), dpi=90, layout="constrained")
        yield figure.subplots(rows, columns, squeeze=False)
        figure.savefig(image, format="png")


@contextmanager
def panels(path: Path, rows: int, columns: int) -> Iterator[Any]:
    """The same, into a file."""
    with drawing(image := BytesIO(), rows, columns) as grid:
        yield grid
    write_atomically(path, image.getvalue())


def aligned(seeds: Seeds, value: Callable[[Row], Any]) -> tuple[list[int], Floats]:
    """The steps at which every seed has a line, and each seed's `value` at those."""
    by_steps = [{row["steps"]: row for row in rows} for rows in seeds]
    steps = sorted(set(by_steps[0]).intersection(*by_steps))
    return steps, np.array([[value(rows[at]) for at in steps] for rows in by_steps])


def curve(
    axes: Axes, seeds: Seeds, value: Callable[[Row], float], label: str, rate: bool = True
) -> None:
    """The median over the seeds, in a band from the worst to the best."""
    steps, values = aligned(seeds, value)
    (line,) = axes.plot(steps, np.median(values, axis=0), "-" if steps[1:] else "o", label=label)
    axes.fill_between(steps, values.min(0), values.max(0), color=line.get_color(), alpha=0.15, lw=0)
    _over_steps(axes, steps[-1], **({"ylim": (-0.02, 1.02)} if rate else {}))


def per_module(axes: Axes, seeds: Seeds, key: str, rate: bool = False) -> None:
    """A `curve` for each module's entry under `key`."""
    for name in seeds[0][-1][key]:
        curve(axes, seeds, lambda row: row.get(key, {}).get(name, np.nan), name, rate)  # noqa: B023
    axes.set_ylabel(key)


def failures(axes: Axes, goals: Floats, reached: Bools) -> None:
    """Goals (B, K), along the two axes on which they vary most."""
    goals = np.pad(goals, ((0, 0), (0, int(goals.shape[1] == 1))))
    shown = np.sort(np.argsort(-goals.std(axis=0))[:2])
    axes.plot(*goals[reached][:, shown].T, ".", color="tab:green", alpha=0.5, label="reached")
    axes.plot(*goals[~reached][:, shown].T, "x", color="tab:red", label="missed")
    x, y = (f"goal {'xyz'[axis] if goals.shape[1] <= 3 else axis}" for axis in shown)
    axes.set(xlabel=x, ylabel=y)


def practice(axes: Axes, seeds: Seeds) -> None:
    """Each module's share of the tasks that were chosen between two evaluations."""
    steps, counts = aligned(seeds, lambda row: list(row["practised"].values()))
    chosen = np.diff(counts.sum(axis=0), axis=0, prepend=0)
    tops = (chosen / chosen.sum(axis=1, keepdims=True).clip(1)).cumsum(axis=1).T
    for name, top, bottom in zip(seeds[0][0]["practised"], tops, [0, *tops], strict=False):
        axes.stairs(top, [0, *steps], baseline=bottom, fill=True, label=name)
    _over_steps(axes, steps[-1], ylim=(0, 1), ylabel="share of chosen tasks")


def graph(axes: Axes, seeds: Seeds) -> None:
    """In how many seeds the last plan of the row's module has the column's just before it."""
    names = list(seeds[0][-1]["plan"])
    columns, counts = ["(start)", *names], np.zeros((len(names), len(names) + 1), dtype=int)
    for rows in seeds:
        for module, plan in enumerate(rows[-1]["plan"].values()):
            counts[module, 1 + names.index(plan[-2]) if plan[:-1] else 0] += 1
    axes.imshow(counts, cmap="Blues", vmin=0, vmax=1.8 * len(seeds), aspect="auto")
    for row, column in np.argwhere(counts):
        axes.text(column, row, str(counts[row, column]), ha="center", va="center")
    axes.set_xticks(range(len(columns)), columns, rotation=30, ha="right")
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="comes just after", ylabel="module")


def sub_goal_errors(axes: Axes, seeds: Seeds) -> None:
    """A point for each evaluation at which a plan's last edge was the scene's."""
    for name in seeds[0][0]["examples"]:
        rows = [row for rows in seeds for row in rows if name in row["sub_goal_error"]]
        points = [[row[key][name] for row in rows] for key in ("examples", "sub_goal_error")]
        axes.plot(*points, ".", label=name if rows else None, clip_on=False, in_layout=False)
    axes.set(xlabel="positive examples", ylabel="sub-goal error, m", xlim=(0, None), ylim=(0, None))


def legend(axes: Axes) -> None:
    """Beside the axes, if anything in them has a label."""
    if axes.get_legend_handles_labels()[0]:
        axes.legend(fontsize="x-small", loc="center left", bbox_to_anchor=(1, 0.5))


def _over_steps(axes: Axes, last: int, **properties: Any) -> None:
    axes.set(xlim=(0, max(last, axes.dataLim.x1)), xlabel="steps", **properties)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
