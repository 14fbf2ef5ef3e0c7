"""Training several agents on several seeds, and setting their results side by side."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from curious_agent.app import plots
from curious_agent.app.trial import Trial
from curious_agent.app.trials import run_trials
from curious_agent.errors import CuriousError, unknown
from curious_agent.runs.config import merged
from curious_agent.runs.folder import Command, RunFolder
from curious_agent.runs.storage import write_atomically
from curious_agent.settings import Values

Agents = dict[str, plots.Seeds]
Results = dict[str, Agents]
"""By study."""


class Study(NamedTuple):
    agents: Mapping[str, Values]
    """Each with its own settings."""
    settings: Values
    """The world and the budget, which are the same for every agent."""
    seeds: int = 3


class Paper(NamedTuple):
    studies: dict[str, Study]
    report: Callable[[Results, Path], str]
    """Writes the figures into a folder, and returns the tables in Markdown."""
    command: Command = "train"

    def only(self, start: str) -> "Paper":
        """With the studies whose names start so."""
        studies = {name: each for name, each in self.studies.items() if name.startswith(start)}
        if not studies:
            raise CuriousError(unknown("study", start, self.studies))
        return self._replace(studies=studies)


def reproduce(
    paper: Paper,
    out: Path,
    seeds: int | None,
    values: Values,
    jobs: int | None,
    address: str | None,
    say: Callable[[str], None],
) -> None:
    """Train what is missing in `out`, then write the figures there. `values` go to every run."""
    for key in values.keys() & {"world", "agent", "reward", "seed"}:
        raise CuriousError(f"the comparison chooses the {key} of each run; leave that setting out")
    trials = {
        (name, agent, seed): Trial(
            out / name / agent / f"seed-{seed}",
            merged(study.settings, values, own, {"seed": seed}),
            paper.command,
        )
        for seed in range(seeds or max(study.seeds for study in paper.studies.values()))
        for name, study in paper.studies.items()
        for agent, own in study.agents.items()
        if seed < (seeds or study.seeds)
    }
    run_trials(list(trials.values()), jobs, address, say)

    results: Results = {name: {} for name in paper.studies}
    for (name, agent, _), trial in trials.items():
        results[name].setdefault(agent, []).append(RunFolder(trial.folder).read_metrics())
    results = {name: _on_equal_budgets(name, agents) for name, agents in results.items()}
    tables = paper.report(results, out)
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


def markdown_table(title: str, columns: list[str], rows: dict[str, list[str]]) -> str:
    """With a row for each agent."""
    lines = [f"{title}\n", f"| agent | {' | '.join(columns)} |", "|---" * (1 + len(columns)) + "|"]
    lines += [f"| `{agent}` | {' | '.join(cells)} |" for agent, cells in rows.items()]
    return "\n".join(lines) + "\n"
