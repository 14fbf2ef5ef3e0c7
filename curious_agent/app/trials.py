"""Many runs, a few at a time. Running the same trials again does only what is missing."""

import multiprocessing
import signal
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import NamedTuple

from curious_agent.app.request import Request
from curious_agent.app.signals import deferring_stop_signals
from curious_agent.errors import CuriousError
from curious_agent.runs.config import resolve
from curious_agent.runs.explore_config import resolve_exploring
from curious_agent.runs.folder import Command
from curious_agent.settings import Values


class Trial(NamedTuple):
    folder: Path
    values: Values
    command: Command = "train"


def run_trials(trials: list[Trial], jobs: int, report: Callable[[Trial], None]) -> None:
    """`report` gets each trial as it ends.

    Ctrl-C and SIGTERM take their usual effect once the running trials have been saved.
    """
    for trial in trials:
        (resolve if trial.command == "train" else resolve_exploring)(trial.values)
    deaf = signal.SIGINT, signal.SIG_IGN  # This process alone decides when the workers stop.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), signal.signal, deaf)
    with deferring_stop_signals() as signals, pool:
        pending = {pool.submit(_train, trial): trial for trial in trials}
        try:
            while pending and not signals:
                for future in wait(pending, 0.1, FIRST_COMPLETED).done:
                    if not signals:
                        future.result()
                        report(pending.pop(future))
        except BrokenProcessPool:
            raise CuriousError("a trial was killed; run the command again to go on") from None
        finally:
            for worker in multiprocessing.active_children() if pending else ():
                worker.terminate()


def _train(trial: Trial) -> None:
    from curious_agent.app.explore import explore_embedded  # Only the workers need torch.
    from curious_agent.app.train import train_embedded

    request = Request(values=trial.values, out=trial.folder, resume=True)
    (train_embedded if trial.command == "train" else explore_embedded)(request)
