"""The speed of the physics, memory, and how both grow with the modules."""

import time
from pathlib import Path
from statistics import median
from typing import Any

import click
import gymnasium
import numpy as np

from benchmarks.trial import Seeds, trial
from curious_agent.runs.config import Config


def steps_per_second(env: Any, worlds: int, seconds: float) -> float:
    """Under uniformly random actions, resets included, on one thread."""
    rng, steps, start = np.random.default_rng(0), 0, time.perf_counter()
    while time.perf_counter() - start < seconds:
        env.reset(seed=steps)
        for action in rng.uniform(-1, 1, (50, *env.action_space.shape)):
            env.step(action)
        steps += 50 * worlds
    return steps / (time.perf_counter() - start)


def physics(folder: Path, seeds: Seeds) -> None:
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


def memory(folder: Path, seeds: Seeds) -> None:
    capacity = Config().replay.capacity
    result = trial(folder, f"train hook --steps {2 * capacity}", seeds[0])
    steps, resident = np.array(result.memory).T
    early, late = (np.median(resident[abs(steps / capacity - at) <= 0.1]) for at in (1.1, 1.9))
    click.echo(
        f"memory: peak {resident.max():.0f} MB (target: 1,500); {early:.0f} MB with replay just"
        f" full, {late:.0f} MB once it has been filled twice (target: flat)"
    )


def scaling(folder: Path, seeds: Seeds) -> None:
    """Long enough for each to be evaluated at its own default interval."""
    costs = []
    for distractors in (0, 36):
        command = f"train cubes --set scene.distractors={distractors} --steps 160000"
        result = trial(folder, command, seeds[0])
        costs.append((result.seconds / result.steps, max(size for _, size in result.memory)))
        click.echo(f"  {1e6 * costs[-1][0]:.0f} µs a step, peak {costs[-1][1]:.0f} MB")
    slower, larger = np.divide(costs[1], costs[0])
    click.echo(
        f"40 modules against 4: {slower:.1f} times the time a step, {larger:.1f} times the memory"
        " (target: at most 10)"
    )
