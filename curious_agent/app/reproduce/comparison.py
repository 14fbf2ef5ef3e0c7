"""Training several agents on several seeds, and setting their success side by side."""

from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from curious_agent.app import plots
from curious_agent.app.milestones import mean_success, task_success
from curious_agent.app.trials import Trial, run_trials
from curious_agent.errors import CuriousError
from curious_agent.runs.config import merged
from curious_agent.runs.folder import RunFolder
from curious_agent.runs.metrics import Row
from curious_agent.runs.storage import write_atomically
from curious_agent.settings import Values

Agents = dict[str, plots.Seeds]
Results = dict[str, Agents]
"""By study."""


class Study(NamedTuple):
    agents: tuple[str, ...]
    settings: Values
    """The world and the budget, which are the same for every agent."""
    milestones: dict[str, Callable[[list[Row]], float]]
    """Columns of the table: the steps that a run took to get somewhere, or infinity."""


class Paper(NamedTuple):
    studies: dict[str, Study]
    draw: Callable[[Results, Path], None]
    """Writes the figures that are particular to it into a folder."""


def budget(world: str, steps: int, every: int, episodes: int) -> Values:
    """Settings for runs of `steps`, with an evaluation on `episodes` after `every` so many."""
    evaluation = {"every": every, "episodes": episodes}
    return {"world": world, "stop": {"steps": steps}, "evaluation": evaluation}


def reproduce(
    paper: Paper, out: Path, seeds: int, values: Values, jobs: int, say: Callable[[str], None]
) -> None:
    """Train what is missing in `out`, then write the figures there. `values` go to every run."""
    for key in values.keys() & {"world", "agent", "seed"}:
        raise CuriousError(f"the comparison chooses the {key} of each run; leave that setting out")
    trials = {
        (name, agent, seed): Trial(
            out / name / agent / f"seed-{seed}",
            merged(study.settings, values, {"agent": agent, "seed": seed}),
        )
        for seed in range(seeds)
        for name, study in paper.studies.items()
        for agent in study.agents
    }
    say(f"{len(trials)} runs, {jobs} at a time. If you stop, the same command goes on.")
    run_trials(
        list(trials.values()),
        jobs,
        lambda trial, row: say(f"{trial.folder}: {mean_success(row):.2f}"),
    )

    results: Results = {name: {} for name in paper.studies}
    for (name, agent, _), trial in trials.items():
        results[name].setdefault(agent, []).append(RunFolder(trial.folder).read_metrics())
    results = {name: _on_equal_budgets(name, agents) for name, agents in results.items()}
    for name, agents in results.items():
        _draw_success(name, agents, out)
    paper.draw(results, out)
    tables = "\n".join(_table(name, paper.studies[name], results[name]) for name in results)
    write_atomically(out / "results.md", tables.encode())
    say(f"\n{tables}\nThe figures are in {out}.")


def _on_equal_budgets(name: str, agents: Agents) -> Agents:
    """Only the steps that all runs have, so that none is judged on a larger budget."""
    runs = [rows for seeds in agents.values() for rows in seeds]
    shared = set.intersection(*({row["steps"] for row in rows} for rows in runs))
    if not shared:
        raise CuriousError(f"the runs of {name} have unequal budgets; give more --steps")
    return {
        agent: [[row for row in rows if row["steps"] in shared] for rows in seeds]
        for agent, seeds in agents.items()
    }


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


def _table(name: str, study: Study, agents: Agents) -> str:
    """In Markdown."""
    last, count = agents["default"][0][-1], len(agents["default"])
    measures = _measures(last)
    columns = [*measures, *study.milestones]
    lines = [
        f"`{name}` after {last['steps']:,} steps: the median of {count} seeds (worst to best).\n",
        f"| agent | {' | '.join(columns)} |",
        "|---" * (1 + len(columns)) + "|",
    ]
    for agent, seeds in agents.items():
        rates = ([measure(rows[-1]) for rows in seeds] for measure in measures.values())
        cells = [f"{median(each):.2f} ({min(each):.2f} to {max(each):.2f})" for each in rates]
        steps = (median(map(milestone, seeds)) for milestone in study.milestones.values())
        cells += [f"{each:,.0f}" if each <= last["steps"] else "not reached" for each in steps]
        lines.append(f"| `{agent}` | {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"
