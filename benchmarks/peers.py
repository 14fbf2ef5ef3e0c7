"""`train` beside Stable-Baselines3 and SBX with HER, in turn. They have their own environment."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import Any

import click

import curious_agent
from benchmarks import inner
from benchmarks.trial import Seeds, kept, medians, side_by_side, trial
from curious_agent.control.settings import LearnerSettings
from curious_agent.settings import Values

PYTHON = Path(sys.prefix) / "peers/bin/python"
STOCK, EASIER = "FetchPickAndPlace-v4", "FetchReach-v4"
TARGET, CAP, TRY = 0.9, 1800, 180
"""A success rate, then seconds for a peer's run and for each of its candidates."""
ZOO = {"gamma": 0.95, "tau": 0.05, "learning_rate": 1e-3, "batch_size": 256}
"""RL Zoo's for the Fetch tasks, but for the batch. With its 3 x 512 units, a CPU is too slow."""
CANDIDATES = (
    ("stable_baselines3", "DDPG", 128, 50),
    ("sbx", "SAC", 128, 50),
    ("stable_baselines3", "TD3", 128, 100),
    ("sbx", "TD3", 128, 100),
    ("stable_baselines3", "SAC", 128, 50),
    ("sbx", "SAC", 64, 200),
    ("stable_baselines3", "SAC", 64, 100),
    ("sbx", "TQC", 128, 50),
)
"""Library, algorithm, width of three layers, and updates for every 200 steps."""


def peers(folder: Path, seeds: Seeds) -> None:
    """Each peer runs the candidate that was first to learn an easier task, on another seed."""
    results = side_by_side(lambda each: _learn(folder, each, EASIER, TRY, 0, threads=1), CANDIDATES)
    tries = dict(zip(CANDIDATES, results, strict=True))
    ranked = sorted(tries, key=lambda each: (tries[each]["met"], -tries[each]["seconds"]))
    best = {each[0]: each for each in ranked}  # The last of each library stays.
    runs = [_learn(folder, each, STOCK, CAP, seeds[0], threads=2) for each in best.values()]
    theirs = min(run["seconds"] for run in runs)
    bound = "" if any(run["met"] for run in runs) else "over "
    ours = medians([trial(folder, f"train {STOCK}", seed) for seed in seeds])[0]
    click.echo(f"the learners: {ours:.0f} s, {bound}{theirs / ours:.1f} times sooner (target: 3)")
    trials = [trial(folder, "train pick", seed) for seed in seeds]
    rates = [curious_agent.evaluate(each.folder, env=STOCK)["pick"] for each in trials]
    ours = medians(trials)[0]
    click.echo(
        f"the products: {median(rates)} in {ours:.0f} s,"
        f" {bound}{theirs / ours:.1f} times sooner (target: 10)"
    )


def speeds(folder: Path, seeds: Seeds) -> None:
    """The same networks and batch, with one critic and an actor update for every second."""
    for width, batch in ((LearnerSettings().width, LearnerSettings().batch_size), (128, 256)):
        settings = {"width": width, "batch_size": batch}
        ours = inner.updates_a_second(settings | {"optimiser": "adam"})
        action = inner.seconds_an_action(folder, settings)
        click.echo(
            f"3 x {width}, batch {batch}: {ours:.0f} updates/s with Adam,"
            f" {inner.updates_a_second(settings):.0f} with SOAP; an action in {1e6 * action:.0f} µs"
        )
        for library, target in (("stable_baselines3", 4), ("sbx", 2)):
            network = {"net_arch": [width] * 3, "n_critics": 1}
            model = {"library": library, "world": STOCK, "seed": 0, "algorithm": "TD3"}
            theirs = _call("speeds", updates=200, batch_size=batch, policy_kwargs=network, **model)
            click.echo(
                f"  {library}: {theirs['updates']:.0f} updates/s, ours with Adam is"
                f" {ours / theirs['updates']:.1f} times that (target: {target}); an action in"
                f" {1e6 * theirs['action']:.0f} µs, {theirs['action'] / action:.1f} times ours"
            )


def _learn(
    folder: Path,
    candidate: tuple[str, str, int, int],
    world: str,
    cap: int,
    seed: int,
    threads: int,
) -> Any:
    library, algorithm, width, updates = candidate
    arguments: Values = {"library": library, "world": world, "seed": seed, "algorithm": algorithm}
    arguments |= ZOO | {"gradient_steps": updates, "policy_kwargs": {"net_arch": [width] * 3}}
    arguments |= {"seconds": cap, "target": TARGET, "threads": threads}
    name = f"{candidate} on {world} for {cap} s, seed {seed}"
    result = kept(folder, name, lambda _: _call("learn", **arguments))[1]
    click.echo(f"{name}: {result}")
    return result


def _call(function: str, **arguments: Any) -> Any:
    if not PYTHON.exists():
        raise click.ClickException("the peers are not installed; run: make .venv/.peers")
    command = [PYTHON, "-P", Path(__file__).with_name("peer.py"), function, json.dumps(arguments)]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        raise click.ClickException(f"the peer failed:\n{done.stderr}")
    return json.loads(done.stdout.splitlines()[-1])
