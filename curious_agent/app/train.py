"""Open a run, and train it in this process."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

from curious_agent.app.inheritance import inherited
from curious_agent.app.request import PathLike, Request, given_values
from curious_agent.app.setup import new_run, resumed_run
from curious_agent.app.signals import deferring_stop_signals
from curious_agent.app.worlds import arm_scene, make_test_world, make_world
from curious_agent.goals.arrays import Arrays
from curious_agent.motivation.interest import ProportionalInterest
from curious_agent.motivation.signal import SurpriseSignal
from curious_agent.neural.devices import limited_threads
from curious_agent.runs import embedded
from curious_agent.runs.briefing import Mode
from curious_agent.runs.config import Config, nested
from curious_agent.runs.course import watched
from curious_agent.runs.folder import read_policy
from curious_agent.runs.run import Run, Status
from curious_agent.runs.world import Blueprint
from curious_agent.settings import Values

Watcher = Callable[[Status], object]


def train(
    world: str | Path | None = None,
    *,
    agent: str | None = None,
    seed: int | None = None,
    device: str | None = None,
    config: PathLike | Values | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    init: PathLike | None = None,
    steps: int | None = None,
    seconds: float | None = None,
    target: float | None = None,
    selector: type[ProportionalInterest] | None = None,
    surprise: type[SurpriseSignal] | None = None,
    watch: Watcher | None = None,
) -> Status:
    """Train as `curious-agent train` does, and return where the run ended.

    `config` is a YAML file or a dict of the same shape. `selector` and `surprise` are classes of
    your own. `watch` is called after every round. Ctrl-C and SIGTERM take their usual effect once
    a checkpoint has been written.
    """
    classes = {"selector.rule": selector, "surprise.signal": surprise}
    own = [nested(key, f"{c.__module__}:{c.__qualname__}") for key, c in classes.items() if c]
    flags: Values = {"world": world, "agent": agent, "seed": seed, "device": device, "init": init}
    values = given_values(config, *own, **flags, steps=steps, seconds=seconds, target=target)
    request = Request(values=values, out=None if out is None else Path(out), resume=resume)
    return watched(training(request), watch)


def training(request: Request) -> Generator[Status, None, None]:
    """The status after each round, until the run has ended."""
    with deferring_stop_signals() as signals, opened(request) as run:
        config = run.briefing.config
        world = make_world(run.briefing.blueprint, config.worlds, config.seed)
        for _ in embedded.rounds(run, world):
            if signals or run.ended:
                break
            yield run.status()
        run.finish()
        yield run.status()


@contextmanager
def opened(request: Request) -> Iterator[Run]:
    """The run that `request` asks for, new or resumed, with its folder locked."""
    folder = request.folder()
    values = request.values
    if request.on_robot:  # Untrained networks never drive one, and earlier limits do not count.
        values = {"stop": {}} | values
        arm_scene(read_policy(folder.path)[1], "drive a robot")
    # A mistake should leave no empty folder behind.
    new = None if folder.path.exists() else _new(values)
    # Networks this small gain nothing from more threads, and sums would depend on their number.
    with folder.locked(), limited_threads(1):
        respawned = folder.was_opened_by(request.launch)
        saved = folder.checkpoint(request.resume or request.on_robot or respawned)
        config, blueprint, skills = (
            (*resumed_run(saved, values), {}) if saved else new or _new(values)
        )
        folder.note_opening(request.launch)
        world = make_test_world(blueprint, config.evaluation.episodes, config.seed)
        started = time.monotonic() if respawned else request.started
        mode: Mode = "practise" if request.on_robot else "simulate"
        yield Run(config, blueprint, folder, world, started, saved, mode, skills)


def _new(values: Values) -> tuple[Config, Blueprint, Arrays]:
    config, blueprint = new_run(values)
    return config, blueprint, inherited(config, blueprint)
