"""The comparison in Control What You Can. docs/reproduce-cwyc.md discusses its results."""

from collections.abc import Callable
from itertools import product
from pathlib import Path
from statistics import fmean, median

from curious_agent.app import plots
from curious_agent.app.trials import Trial, run_trials
from curious_agent.errors import CuriousError
from curious_agent.runs.config import merged
from curious_agent.runs.folder import RunFolder
from curious_agent.runs.metrics import Row
from curious_agent.runs.storage import write_atomically
from curious_agent.settings import Values

AGENTS = ("default", "cwyc", "oracle", "ddpg-her", "sac", "hiro", "icm-s", "icm-e")
DISCOVERERS = ("default", "cwyc")
"""Those that learn a graph and sub-goals."""
BUDGETS: dict[str, Values] = {
    "arena": {"stop": {"steps": 384_000}, "evaluation": {"every": 76_800, "episodes": 20}},
    "hook": {"stop": {"steps": 160_000}, "evaluation": {"every": 16_000, "episodes": 40}},
}
"""The same for every agent."""

Results = dict[str, dict[str, plots.Seeds]]
"""By scene, then by agent."""


def reproduce_cwyc(
    out: Path, seeds: int, values: Values, jobs: int, say: Callable[[str], None]
) -> None:
    """Train what is missing in `out`, then write the figures there. `values` go to every run."""
    for key in values.keys() & {"world", "agent", "seed"}:
        raise CuriousError(f"the comparison chooses the {key} of each run; leave that setting out")
    trials = [
        Trial(
            out / scene / agent / f"seed-{seed}",
            merged(BUDGETS[scene], values, {"world": scene, "agent": agent, "seed": seed}),
        )
        for seed, scene, agent in product(range(seeds), BUDGETS, AGENTS)
    ]
    say(f"{len(trials)} runs, {jobs} at a time. If you stop, the same command goes on.")
    run_trials(trials, jobs, lambda trial, row: say(f"{trial.folder}: {_mean_success(row):.2f}"))

    results = _read(trials)
    _draw(results, out)
    write_atomically(out / "results.md", (tables := _tables(results)).encode())
    say(f"\n{tables}\nThe figures are in {out}.")


def _read(trials: list[Trial]) -> Results:
    """Only the steps that all runs of a scene have, so that none is judged on a larger budget."""
    results: Results = {}
    for scene in BUDGETS:
        runs = [
            (given["agent"], RunFolder(folder).read_metrics())
            for folder, given in trials
            if given["world"] == scene
        ]
        shared = set.intersection(*({row["steps"] for row in rows} for _, rows in runs))
        if not shared:
            raise CuriousError(f"the runs of {scene} have unequal budgets; give more --steps")
        results[scene] = {agent: [] for agent in AGENTS}
        for agent, rows in runs:
            results[scene][agent].append([row for row in rows if row["steps"] in shared])
    return results


def _mean_success(row: Row) -> float:
    return fmean(row["success"].values())


def _measures(agents: dict[str, plots.Seeds]) -> dict[str, Callable[[Row], float]]:
    """Mean success, then each module's."""

    def success(name: str) -> Callable[[Row], float]:
        return lambda row: float(row["success"][name])

    names = agents[AGENTS[0]][0][0]["success"]
    return {"mean": _mean_success} | {name: success(name) for name in names}


def _draw(results: Results, out: Path) -> None:
    for scene, agents in results.items():
        measures = _measures(agents)
        with plots.panels(out / f"success-{scene}.png", 2, (len(measures) + 1) // 2) as grid:
            for axes, (name, measure) in zip(grid.flat, measures.items(), strict=False):
                for agent, seeds in agents.items():
                    plots.curve(axes, seeds, measure, agent)
                axes.set(title=f"{scene}: {name}", ylabel="success")
            grid[0, 0].figure.legend(handles=grid[0, 0].lines, loc="outside right")
    figures = {"practice": plots.practice, "graph": plots.graph, "sub-goals": plots.sub_goal_errors}
    for name, plot in figures.items():
        with plots.panels(out / f"{name}.png", len(results), len(DISCOVERERS)) as grid:
            for axes, (scene, agent) in zip(grid.flat, product(results, DISCOVERERS), strict=True):
                plot(axes, results[scene][agent])
                axes.set_title(f"{scene}: {agent}")
                if axes.get_legend_handles_labels()[0]:
                    axes.legend(fontsize="x-small", loc="upper right")


def _tables(results: Results) -> str:
    """In Markdown."""
    lines = []
    for scene, agents in results.items():
        measures, seeds = _measures(agents), agents[AGENTS[0]]
        lines += [
            f"`{scene}` after {seeds[0][-1]['steps']:,} steps:"
            f" median success of {len(seeds)} seeds (worst to best).\n",
            f"| agent | {' | '.join(measures)} |",
            "|---" * (1 + len(measures)) + "|",
        ]
        for agent, seeds in agents.items():
            rates = ([measure(rows[-1]) for rows in seeds] for measure in measures.values())
            cells = (f"{median(each):.2f} ({min(each):.2f} to {max(each):.2f})" for each in rates)
            lines.append(f"| `{agent}` | {' | '.join(cells)} |")
        lines.append("")
    return "\n".join(lines)
