"""The comparison in CURIOUS. docs/reproduce-curious.md discusses its results."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from curious_agent.app import plots
from curious_agent.app.milestones import steps_to, steps_to_recover
from curious_agent.app.reproduce.comparison import Paper, Results, Study
from curious_agent.app.reproduce.success import Milestones, budget, presets, report_success
from sim_bridge.scene_file import read_scene

SELECTORS = ("default", "curious", "random-modules")
ARCHITECTURES = ("experts", "her")
"""They choose modules by chance, as `random-modules` does."""
STEPS = 640_000


def report(results: Results, out: Path) -> str:
    if runs := [(s, a) for s in ("cubes-4", "shift") if s in results for a in SELECTORS[:2]]:
        _draw_selection(results, runs, out)
    shift = read_scene("shift").sensor_shift
    assert shift
    levels: Milestones = {f"steps to {level}": partial(steps_to, level) for level in (0.5, 0.9)}
    recovery: Milestones = {"steps to recover": partial(steps_to_recover, shift.step)}
    return report_success(results, out, dict.fromkeys(results, levels) | {"shift": recovery})


def _draw_selection(results: Results, runs: Sequence[tuple[str, str]], out: Path) -> None:
    """What the selector saw and chose in the first seed."""
    keys = ("competence", "progress", "odds")
    with plots.panels(out / "selection.png", len(runs), len(keys)) as grid:
        for row, (study, agent) in zip(grid, runs, strict=True):
            for axes, key in zip(row, keys, strict=True):
                plots.per_module(axes, results[study][agent][:1], key)
                axes.set_title(f"{study}: {agent}")
            plots.legend(row[-1])


def _cubes(agents: tuple[str, ...], distractors: int) -> Study:
    settings = budget("cubes", STEPS, every=64_000, episodes=25)
    return Study(presets(*agents), settings | {"scene": {"distractors": distractors}})


PAPER = Paper(
    {
        "cubes-0": _cubes(SELECTORS + ARCHITECTURES, distractors=0),
        "cubes-4": _cubes(SELECTORS, distractors=4),
        "cubes-7": _cubes(SELECTORS, distractors=7),
        "shift": Study(presets(*SELECTORS), budget("shift", STEPS, every=16_000, episodes=25)),
    },
    report,
)
