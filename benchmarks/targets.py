"""Each target beside the figure reached. Run it on an idle machine: `make bench`."""

import json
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

COMMAND = Path(sys.executable).with_name("curious-agent")
PARTS = ("physics", "learning", "memory")


class Trial(NamedTuple):
    seconds: float
    """Wall time of the whole command."""
    last: dict[str, Any]
    """The last line of metrics."""
    memory: list[tuple[int, float]]
    """Steps at the newest evaluation, and resident MB, ten times a second."""


def trial(command: str, out: Path, *flags: object) -> Trial:
    start, memory = time.monotonic(), []
    arguments = [str(each) for each in (COMMAND, command, "hook", "--out", out, *flags)]
    with psutil.Popen(arguments, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            memory.append((_last_row(out).get("steps", 0), process.memory_info().rss / 1e6))
            time.sleep(0.1)
    if process.returncode:
        raise click.ClickException(f"{' '.join(arguments)} failed")
    return Trial(time.monotonic() - start, _last_row(out), memory)


def _last_row(out: Path) -> dict[str, Any]:
    metrics = out / "metrics.jsonl"
    lines = metrics.read_text().split("\n")[:-1] if metrics.exists() else []
    return json.loads(lines[-1]) if lines else {}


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


def learning(folder: Path, seeds: tuple[int, ...]) -> None:
    trials: dict[str, list[Trial]] = {"train": [], "stack": []}
    for seed in seeds:
        for command, results in trials.items():
            flags = ("--seed", seed, "--target", 0.9, "--steps", 1_200_000)
            results.append(result := trial(command, folder / f"{command}-{seed}", *flags))
            click.echo(
                f"{command}, seed {seed}: {result.seconds:.0f} s, {result.last['steps']:,} steps,"
                f" {result.last['success']}, diverged {result.last['diverged']}"
            )
        for substep in (0.008, 0.002):
            success = curious_agent.evaluate(
                folder / f"train-{seed}", episodes=500, substep=substep
            )
            click.echo(f"  500 fresh episodes at a substep of {substep} s: {success}")
    seconds = {command: median(r.seconds for r in results) for command, results in trials.items()}
    steps = median(result.last["steps"] for result in trials["train"])
    click.echo(f"train: median {seconds['train']:.0f} s, {steps:,.0f} steps (target: 180 s, 600k)")
    click.echo(f"stack: {seconds['stack'] / seconds['train']:.2f} times as long (target: 1.5)")


def memory(folder: Path) -> None:
    capacity = Config().replay.capacity
    samples = np.array(trial("train", folder / "memory", "--steps", 2 * capacity).memory)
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
        if "learning" in parts:
            learning(Path(folder), seeds)
        if "memory" in parts:
            memory(Path(folder))


if __name__ == "__main__":
    main()
