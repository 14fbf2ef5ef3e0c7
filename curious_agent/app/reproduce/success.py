"""Studies of `train`, which set the agents' success side by side."""

from collections.abc import Callable
from pathlib import Path
from statistics import median

from curious_agent.app import plots
from curious_agent.app.milestones import mean_success, task_success
from curious_agent.app.reproduce.comparison import Agents, Results, markdown_table
from curious_agent.runs.metrics import Row
from curious_agent.settings import Values

Milestones = dict[str, Callable[[list[Row]], float]]
"""Columns of a table: the steps that a run took to get somewhere, or infinity."""


def presets(*names: str) -> dict[str, Values]:
    return {name: {"agent": name} for name in names}


def budget(world: str, steps: int, every: int, episodes: int) -> Values:
    """Settings for runs of `steps`, with an evaluation on `episodes` after `every` so many."""
    evaluation = {"every": every, "episodes": episodes}
    return {"world": world, "stop": {"steps": steps}, "evaluation": evaluation}


def report_success(results: Results, out: Path, milestones: dict[str, Milestones]) -> str:
    """Draw a figure of each study, and return their tables."""
    for name, agents in results.items():
        _draw_success(name, agents, out)
    return "\n".join(_table(name, agents, milestones[name]) for name, agents in results.items())


def _measures(row: Row) -> dict[str, Callable[[Row], float]]:
    """Mean success, then each module's."""

    def success(name: str) -> Callable[[Row], float]:
        return lambda row: float(row["success"][name])

    return {"mean": mean_success} | {name: success(name) for name in task_success(row)}


def _draw_success(study: str, agents: Agents, out: Path) -> None:
    measures = _measures(agents["default"][0][0])
    with plots.panels(out / f"success-{study}.png", 2, (len(measures) + 1) // 2) as grid:
        for axes, (name, measure) in zip(grid.flat, measures.items(), strict=False):
            for agent, seeds in agents.items():
                plots.curve(axes, seeds, measure, agent)
            axes.set(title=f"{study}: {name}", ylabel="success")
        for unused in grid.flat[len(measures) :]:
            unused.set_axis_off()
        grid[0, 0].figure.legend(handles=grid[0, 0].lines, loc="outside right")


def _table(name: str, agents: Agents, milestones: Milestones) -> str:
    last, count = agents["default"][0][-1], len(agents["default"])
    measures, table = _measures(last), {}
    for agent, seeds in agents.items():
        rates = ([measure(rows[-1]) for rows in seeds] for measure in measures.values())
        cells = [f"{median(each):.2f} ({min(each):.2f} to {max(each):.2f})" for each in rates]
        steps = (median(map(milestone, seeds)) for milestone in milestones.values())
        cells += [f"{each:,.0f}" if each <= last["steps"] else "not reached" for each in steps]
        table[agent] = cells
    title = f"`{name}` after {last['steps']:,} steps: the median of {count} seeds (worst to best)."
    return markdown_table(title, [*measures, *milestones], table)
