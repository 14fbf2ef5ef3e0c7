"""Bayesian surprise beside ICM, on Atari and under noise. See docs/reproduce-surprise.md."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import stats

from curious_agent.app import plots
from curious_agent.app.milestones import result
from curious_agent.app.reproduce.comparison import Agents, Paper, Results, Study, markdown_table
from curious_agent.runs.config import PRESETS
from curious_agent.runs.metrics import Row
from curious_agent.settings import Values

Measures = dict[str, Callable[[Row], float]]
GAMES = ("BeamRider", "Breakout", "Gravitar", "Riverraid", "PrivateEye", "SpaceInvaders")
RANDOM: Values = {"reward": "extrinsic", "ppo": {"epochs": 0}}
ON_ATARI = {name: {"reward": name} for name in ("bayesian", "icm", "extrinsic")}
BONUSES = ("bayesian", "divergence", "icm")
WITH_GOAL: dict[str, Values] = {name: {"reward": name, "game_weight": 1} for name in BONUSES}
WITH_GOAL["no-bonus"] = {"reward": "extrinsic"}
ALONE = {f"{name}-alone": {"reward": name} for name in BONUSES}
MAZE: Values = {
    "world": "sim_bridge.maze:CuriousMaze-v0",
    "stop": {"steps": 102_400},
    "window": 100,
    "ppo": PRESETS["exploring"]["curious-on-vectors"]["ppo"],
}
"""All agents there have the same PPO."""
IN_A_GAME: Measures = {"score": result}
IN_THE_MAZE: Measures = {
    "cells visited": lambda row: row["cells"],
    "% of steps on the TV": lambda row: 100 * row["measures"].get("tv", np.nan),
    "% of episodes at the goal": lambda row: 100 * row["measures"].get("goal", np.nan),
}


def interval(values: list[float]) -> str:
    """The mean, with its 95% confidence interval by Student's t."""
    if len(values) < 2:
        return f"{values[0]:,.1f}"
    half = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return f"{np.mean(values):,.1f} ± {half:,.1f}"


def report(results: Results, out: Path) -> str:
    games = {name: agents for name, agents in results.items() if name.startswith("atari")}
    mazes = {name: agents for name, agents in results.items() if name not in games}
    tables = []
    for path, studies, measures in (
        ("atari", games, IN_A_GAME),
        ("maze", mazes, IN_THE_MAZE),
    ):
        if studies:
            _draw(out / f"{path}.png", studies, measures)
            tables += [_table(name, agents, measures) for name, agents in studies.items()]
    return "\n".join(tables)


def _draw(path: Path, studies: Results, measures: Measures) -> None:
    panels = [(study, name) for name in measures for study in studies]
    columns = min(len(studies), 3)
    with plots.panels(path, -(-len(panels) // columns), columns) as grid:
        for axes, (study, name) in zip(grid.flat, panels, strict=False):
            for agent, seeds in studies[study].items():
                plots.curve(axes, seeds, measures[name], agent, rate=False)
            axes.set(title=study, ylabel=name)
        grid[0, 0].figure.legend(handles=grid[0, 0].lines, loc="outside right")


def _table(name: str, agents: Agents, measures: Measures) -> str:
    runs = next(iter(agents.values()))
    title = f"`{name}` after {runs[0][-1]['steps']:,} steps: the mean of {len(runs)} seeds"
    rows = {
        agent: [interval([measure(rows[-1]) for rows in seeds]) for measure in measures.values()]
        for agent, seeds in agents.items()
    }
    return markdown_table(f"{title}, with any 95% interval.", list(measures), rows)


def _atari(game: str) -> Study:
    settings = {"world": f"ALE/{game}-v5", "stop": {"steps": 204_800}, "threads": 1}
    return Study(ON_ATARI | {"random": RANDOM}, settings, seeds=1)


PAPER = Paper(
    {
        "maze-clean": Study(WITH_GOAL | ALONE | {"random": RANDOM}, MAZE, seeds=5),
        "maze-tv": Study(WITH_GOAL, MAZE | {"arguments": {"tv": True}}, seeds=5),
        "maze-sticky": Study(WITH_GOAL, MAZE | {"sticky_actions": 0.25}, seeds=5),
        **{f"atari-{game}": _atari(game) for game in GAMES},
    },
    report,
    "explore",
)
