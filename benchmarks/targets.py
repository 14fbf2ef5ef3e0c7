"""Each target beside the figure reached. Run it on an idle machine: `make bench`."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import click
import gymnasium
import numpy as np
import psutil

import curious_agent
from curious_agent.runs.config import Config
from curious_agent.runs.folder import METRICS, RunFolder
from curious_agent.runs.metrics import Row

COMMAND = Path(sys.executable).with_name("curious-agent")
PARTS = ("physics", "hook", "arena", "memory")


class Trial(NamedTuple):
    seconds: float
    """Wall time of the whole command."""
    rows: list[Row]
    memory: list[tuple[int, float]]
    """Steps at the newest evaluation, and resident MB, ten times a second."""

    def __str__(self) -> str:
        last = self.rows[-1]
        plans = ", ".join(" > ".join(plan) for plan in last["plan"].values())
        return (
            f"{self.seconds:.0f} s, {last['steps']:,} steps, {last['success']},"
            f" diverged {last['diverged']}, plans: {plans}"
        )


def trial(command: str, world: str, out: Path, *flags: object) -> Trial:
    start, memory = time.monotonic(), []
    arguments = [str(each) for each in (COMMAND, command, world, "--out", out, *flags)]
    with psutil.Popen(arguments, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            rows = RunFolder(out).read_metrics() if (out / METRICS).exists() else []
            memory.append((rows[-1]["steps"] if rows else 0, process.memory_info().rss / 1e6))
            time.sleep(0.1)
    if process.returncode:
        raise click.ClickException(f"{' '.join(arguments)} failed")
    return Trial(time.monotonic() - start, RunFolder(out).read_metrics(), memory)


def medians(trials: list[Trial]) -> tuple[float, float]:
    """Seconds and steps."""
    return median(t.seconds for t in trials), median(t.rows[-1]["steps"] for t in trials)


def steps_per_second(env: Any, worlds: int, seconds: float) -> float:
    """Under uniformly random actions, resets included, on one thread."""
    rng, steps, start = np.random.default_rng(0), 0, time.perf_counter()
    while time.perf_counter() - start < seconds:
        env.reset(seed=steps)
        for action in rng.uniform(-1, 1, (50, *env.action_space.shape)):
            env.step(action)
        steps += 50 * worlds
    return steps / (time.perf_counter() - start)


def physics() -> None:
    stock = gymnasium.make("sim_bridge:FetchPickAndPlace-v4")
    for worlds in (1, 32, 512):
        ours = gymnasium.make_vec("CuriousHook-v0", worlds)
        turns = [
            (steps_per_second(ours, worlds, 1), steps_per_second(stock, 1, 1)) for _ in range(5)
        ]
        speed, stock_speed = map(median, zip(*turns, strict=True))
        click.echo(
            f"physics, {worlds} worlds: {speed:,.0f} steps/s, {speed / stock_speed:.1f} times"
            f" FetchPickAndPlace-v4's {stock_speed:,.0f} (target, batched: 10)"
        )


def hook(folder: Path, seeds: tuple[int, ...]) -> None:
    trials: dict[str, list[Trial]] = {"train": [], "stack": []}
    for seed in seeds:
        for command, results in trials.items():
            results.append(trial(command, "hook", folder / f"{command}-{seed}", "--seed", seed))
            click.echo(f"{command} hook, seed {seed}: {results[-1]}")
        for substep in (0.005, 0.002):
            run = folder / f"train-{seed}"
            success = curious_agent.evaluate(run, episodes=500, substep=substep)
            click.echo(f"  500 fresh episodes at a substep of {substep} s: {success}")
    (seconds, steps), (in_graph, _) = map(medians, trials.values())
    click.echo(f"train hook: median {seconds:.0f} s, {steps:,.0f} steps (target: 120 s, 300k)")
    click.echo(f"stack hook: {in_graph / seconds:.2f} times as long (target: 1.5)")


def arena(folder: Path, seeds: tuple[int, ...]) -> None:
    trials = []
    for seed in seeds:
        trials.append(result := trial("train", "arena", folder / f"arena-{seed}", "--seed", seed))
        click.echo(f"train arena, seed {seed}: {result}")
        click.echo(f"  tasks wasted on random: {wasted(result.rows):.1%} (target: under 15%)")
    seconds, steps = medians(trials)
    click.echo(f"train arena: median {seconds:.0f} s, {steps:,.0f} steps (target: 150 s, 600k)")


def wasted(rows: list[Row]) -> float:
    """The share of `random` in the tasks chosen after the first quarter of a run."""
    steps = [0, *(row["steps"] for row in rows)]
    counts = [(row["practised"]["random"], sum(row["practised"].values())) for row in rows]
    on_random, on_all = (
        column[-1] - np.interp(steps[-1] / 4, steps, column)
        for column in np.array([(0, 0), *counts]).T
    )
    return float(on_random / on_all)


def memory(folder: Path) -> None:
    capacity = Config().replay.capacity
    samples = np.array(trial("train", "hook", folder / "memory", "--steps", 2 * capacity).memory)
    steps, resident = samples.T
    early, late = (np.median(resident[abs(steps / capacity - at) <= 0.1]) for at in (1.1, 1.9))
    click.echo(
        f"memory: peak {resident.max():.0f} MB (target: 1,500); {early:.0f} MB with replay just"
        f" full, {late:.0f} MB once it has been filled twice (target: flat)"
    )


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--seed", "seeds", multiple=True, type=int, default=range(10, 15))
def main(parts: tuple[str, ...], seeds: tuple[int, ...]) -> None:
    """Measure PARTS, or all of them."""
    parts = parts or PARTS
    click.echo(f"{platform.platform()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        if "physics" in parts:
            physics()
        if "hook" in parts:
            hook(Path(folder), seeds)
        if "arena" in parts:
            arena(Path(folder), seeds)
        if "memory" in parts:
            memory(Path(folder))


if __name__ == "__main__":
    main()
