"""How soon the default agent learns our scenes, and how well it keeps what it has learned."""

from itertools import product
from pathlib import Path
from statistics import median

import click
import numpy as np

import curious_agent
from benchmarks.trial import Seeds, Trial, medians, trial, untimed
from curious_agent.app.milestones import steps_to_recover
from curious_agent.runs.metrics import Row
from sim_bridge.scene_file import BUILT_IN

UNIFORM = "--set selector.uniform_share=1"
QUICKENING = (
    "learner.optimiser=adam",
    "replay.floors=false",
    "replay.mirror=false",
    "exploration.persistence=0",
)
STEADYING = ("replay.margin=0", "learner.full_rate_actions=1000000")


def hook(folder: Path, seeds: Seeds) -> None:
    embedded, in_graph = [], []
    for seed in seeds:
        embedded.append(trial(folder, "train hook", seed))
        in_graph.append(trial(folder, "stack hook", seed))
        for substep in (0.005, 0.002):
            success = curious_agent.evaluate(embedded[-1].folder, episodes=500, substep=substep)
            click.echo(f"  500 fresh episodes at a substep of {substep} s: {success}")
    _say_medians("train hook", embedded, "60 s, 150k")
    ratio = medians(in_graph)[0] / medians(embedded)[0]
    click.echo(f"stack hook: {ratio:.2f} times as long (target: 1.2)")


def arena(folder: Path, seeds: Seeds) -> None:
    trials = []
    for seed in seeds:
        trials.append(trial(folder, "train arena", seed))
        click.echo(f"  tasks wasted on random: {_wasted(trials[-1].rows):.1%} (target: under 15%)")
    _say_medians("train arena", trials, "60 s, 300k")


def cubes(folder: Path, seeds: Seeds) -> None:
    trials = [trial(folder, "train cubes", seed) for seed in seeds]
    _say_medians("train cubes", trials, "120 s, 300k")


def frugal(folder: Path, seeds: Seeds) -> None:
    command = "train pick --agent frugal"
    _say_steps(command, untimed(folder, command, seeds), "70k")


def ablations(folder: Path, seeds: Seeds) -> None:
    """Success on `pick` after about as many steps as the default agent needs."""
    command = "train pick --steps 80000 --set evaluation.every=80000 --set evaluation.episodes=200"
    for flags in _each_alone(QUICKENING):
        trials = untimed(folder, f"{command} {flags}", seeds)
        rates = [each.rows[-1]["success"]["pick"] for each in trials]
        click.echo(f"{flags or 'the default'}: median {median(rates)} of {rates}")


def steadiness(folder: Path, seeds: Seeds) -> None:
    """On `cubes`: how far `stack` gets, and how far `pick` falls meanwhile."""
    for flags in _each_alone(STEADYING):
        runs = [each.rows for each in untimed(folder, f"train cubes --steps 256000 {flags}", seeds)]
        click.echo(
            f"{flags or 'the default'}: stack {[rows[-1]['success']['stack'] for rows in runs]},"
            f" pick at least {[_lowest_once_learned(rows, 'pick') for rows in runs]}"
        )


def distractors(folder: Path, seeds: Seeds) -> None:
    """Uniform selection is stopped at twice the steps, so a ratio of 0.5 is only a bound."""
    command, trials, ratios = "train cubes --set scene.distractors=7 --target 0.9", [], []
    for seed in seeds:
        trials.append(ours := trial(folder, f"{command} --steps 2200000", seed))
        uniform = trial(folder, f"{command} {UNIFORM} --steps {2 * ours.steps}", seed)
        ratios.append(ours.steps / uniform.steps)
    _say_medians("7 distractors", trials, "1.1M")
    click.echo(f"  {median(ratios):.2f} times the steps of uniform selection (target: 0.6)")


def shift(folder: Path, seeds: Seeds) -> None:
    step, recoveries = 400_000, []
    tests = "--set evaluation.episodes=50 --set evaluation.every=8000"
    command = f"train shift --set scene.shift_step={step} {tests}"
    for selection in ("", UNIFORM):
        trials = untimed(folder, f"{command} --steps 480000 {selection}", seeds)
        steps = [steps_to_recover(step, each.rows) for each in trials]
        click.echo(f"  steps to recover: {steps}")
        recoveries.append(median(steps))
    ratio = np.divide(recoveries[0], recoveries[1])
    click.echo(f"shift: {ratio:.2f} times the steps of uniform selection (target: 0.55)")


def stability(folder: Path, seeds: Seeds) -> None:
    tests = "--set evaluation.episodes=200 --set evaluation.every=96000"
    for world, budget in (("hook", 300_000), ("cubes", 600_000)):
        rows = trial(folder, f"train {world} --steps {3 * budget} {tests}", seeds[0]).rows
        for name in rows[0]["success"]:
            lowest = _lowest_once_learned(rows, name)
            click.echo(f"  {name}: at least {lowest} after reaching 0.9 (target: 0.85)")


def signals(folder: Path, seeds: Seeds) -> None:
    """Each signal of surprise, on `hook` as it is and with 5 mm of noise, and on `arena`."""
    (noisy := folder / "noisy.yaml").write_text(
        f"{BUILT_IN['hook'].read_text()}sensor_noise: 0.005"
    )
    for world, signal in product(("hook", noisy, "arena"), ("forward", "bayesian")):
        command = f"train {world} --set surprise.signal={signal}"
        _say_steps(command, untimed(folder, command, seeds), "the fewer")


def _each_alone(settings: tuple[str, ...]) -> list[str]:
    """Flags for the default agent, and for each of `settings`."""
    return ["", *(f"--set {setting}" for setting in settings)]


def _lowest_once_learned(rows: list[Row], module: str) -> float:
    rates = np.array([row["success"][module] for row in rows])
    return float(min(rates[np.maximum.accumulate(rates) >= 0.9], default=np.nan))


def _say_medians(title: str, trials: list[Trial], target: str) -> None:
    seconds, steps = medians(trials)
    click.echo(f"{title}: median {seconds:.0f} s, {steps:,.0f} steps (target: {target})")


def _say_steps(title: str, trials: list[Trial], target: str) -> None:
    click.echo(f"{title}: median {medians(trials)[1]:,.0f} steps (target: {target})")


def _wasted(rows: list[Row]) -> float:
    """The share of `random` in the tasks chosen after the first quarter of a run."""
    steps = [0, *(row["steps"] for row in rows)]
    counts = [(row["practised"]["random"], sum(row["practised"].values())) for row in rows]
    on_random, on_all = (
        column[-1] - np.interp(steps[-1] / 4, steps, column)
        for column in np.array([(0, 0), *counts]).T
    )
    return float(on_random / on_all)
