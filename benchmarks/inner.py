"""The two inner loops, an update and an action, and how near the first is to the machine's peak."""

import tempfile
import timeit
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import click
import gymnasium
import torch

import curious_agent
from benchmarks.trial import Seeds
from curious_agent.app.request import Request
from curious_agent.app.train import opened
from curious_agent.app.worlds import make_world
from curious_agent.control.encoder import input_size
from curious_agent.control.settings import LearnerSettings
from curious_agent.neural.devices import limited_threads
from curious_agent.runs.assembly import make_learner, make_selector
from curious_agent.runs.embedded import play_round
from curious_agent.settings import Values


def best_seconds(call: Callable[[], object], number: int = 1, repeat: int = 5) -> float:
    """For one call, in the quickest of `repeat` series of `number`."""
    return min(timeit.repeat(call, number=number, repeat=repeat)) / number


def updates_a_second(settings: Values) -> float:
    """On a round of `pick`, with storing and sampling, on one thread."""
    with tempfile.TemporaryDirectory() as out:
        request = Request(values={"world": "pick", "learner": settings}, out=Path(out))
        with opened(request) as run:
            briefing, config = run.briefing, run.briefing.config
            world = make_world(briefing.blueprint, config.worlds, 0)
            played = play_round(briefing, world, make_selector(briefing, {}), run.weights()[0])
            learner = make_learner(briefing, world)
            seconds = best_seconds(lambda: learner.learn(*played))
    return played[0].steps * config.learner.updates_per_action / seconds


def seconds_an_action(folder: Path, settings: Values) -> float:
    """Of a skill, for one observation. How well it is trained makes no difference."""
    with tempfile.TemporaryDirectory(dir=folder) as out:
        curious_agent.train("pick", config={"learner": settings}, out=out, steps=1)
        skill = curious_agent.load_policy(out).skill("pick")
    observation = gymnasium.make("sim_bridge:CuriousPick-v0").reset(seed=0)[0]
    return best_seconds(lambda: skill(observation), 20, 100)


def peak(folder: Path, seeds: Seeds) -> None:
    """Only the networks' matrix products count as work, and not those of SOAP."""
    inputs = input_size(gymnasium.make_vec("sim_bridge:CuriousPick-v0").unwrapped.world_spec)  # type: ignore[attr-defined]
    native = ["bfloat16"] if torch.cpu.get_capabilities().get("avx512_bf16") else []
    for precision in ("float32", *native):
        square = torch.ones(512, 512, dtype=getattr(torch, precision))
        with limited_threads(1):
            most = 2 * 512**3 / best_seconds(lambda: square @ square, repeat=50)  # noqa: B023
        for change in ({}, {"optimiser": "adam"}, {"width": 128, "batch_size": 256}):
            values = {"precision": precision} | change
            rate = updates_a_second(values) * _operations(inputs, LearnerSettings.checked(values))
            click.echo(f"{values}: {rate / 1e9:.0f} GFLOPS, {rate / most:.0%} of {most / 1e9:.0f}")


def _operations(inputs: int, settings: LearnerSettings) -> float:
    """In an update. A pass back costs one pass for the weights, and one for the layers' inputs."""
    hidden = [settings.width] * settings.layers
    actor, critic = (
        [2 * i * o for i, o in pairwise(sizes)]
        for sizes in ([inputs, *hidden, 4], [inputs + 4, *hidden, 1])
    )
    targets, critic_step = sum(actor) + sum(critic), 3 * sum(critic) - critic[0]
    actor_step = 3 * sum(actor) - actor[0] + 2 * sum(critic) - critic[0]
    return settings.batch_size * (targets + critic_step + actor_step / settings.actor_every)
