"""Plots of metrics. Each draws several seeds of one setting on the axes that it is given."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from curious_agent.goals.arrays import Floats
from curious_agent.runs.metrics import Row
from curious_agent.runs.storage import write_atomically

Seeds = list[list[Row]]
"""The lines of metrics of each seed."""
PANEL = (4.2, 2.7)
"""Inches."""


@contextmanager
def panels(path: Path, rows: int, columns: int) -> Iterator[Any]:
    """A grid of axes, which is written to `path` when the block ends."""
    figure = Figure((columns * PANEL[0], rows * PANEL[1]), dpi=90, layout="constrained")
    yield figure.subplots(rows, columns, squeeze=False)
    figure.savefig(image := BytesIO(), format="png")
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
    (line,) = axes.plot(steps, np.median(values, axis=0), label=label)
    axes.fill_between(steps, values.min(0), values.max(0), color=line.get_color(), alpha=0.15, lw=0)
    _over_steps(axes, steps[-1], **({"ylim": (-0.02, 1.02)} if rate else {}))


def per_module(axes: Axes, rows: list[Row], key: str) -> None:
    """One run's competence, progress or odds, with a line for each module."""
    for name in rows[0][key]:
        axes.plot([row["steps"] for row in rows], [row[key][name] for row in rows], label=name)
    _over_steps(axes, rows[-1]["steps"], ylabel=key)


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
    axes.set(xlim=(0, last), xlabel="steps", **properties)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
