"""The comparison in Control What You Can. docs/reproduce-cwyc.md discusses its results."""

from functools import partial
from itertools import product
from pathlib import Path

from curious_agent.app import plots
from curious_agent.app.milestones import steps_to
from curious_agent.app.reproduce.comparison import Paper, Results, Study
from curious_agent.app.reproduce.success import Milestones, budget, presets, report_success

AGENTS = presets("default", "cwyc", "oracle", "ddpg-her", "sac", "hiro", "icm-s", "icm-e")
DISCOVERERS = ("default", "cwyc")
"""Those that learn a graph and sub-goals."""
MILESTONES: dict[str, Milestones] = {
    "arena": {"steps to 0.6": partial(steps_to, 0.6)},
    "hook": {"steps to 0.9": partial(steps_to, 0.9)},
}


def report(results: Results, out: Path) -> str:
    figures = {"practice": plots.practice, "graph": plots.graph, "sub-goals": plots.sub_goal_errors}
    for name, plot in figures.items():
        with plots.panels(out / f"{name}.png", len(results), len(DISCOVERERS)) as grid:
            for axes, (scene, agent) in zip(grid.flat, product(results, DISCOVERERS), strict=True):
                plot(axes, results[scene][agent])
                axes.set_title(f"{scene}: {agent}")
                plots.legend(axes)
    return report_success(results, out, MILESTONES)


PAPER = Paper(
    {
        "arena": Study(AGENTS, budget("arena", steps=384_000, every=76_800, episodes=20)),
        "hook": Study(AGENTS, budget("hook", steps=160_000, every=16_000, episodes=40)),
    },
    report,
)
