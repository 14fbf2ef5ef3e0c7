"""Many runs on Ray. Running the same trials again does only what is missing."""

from collections import Counter, deque
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from curious_agent.app.cluster import cluster
from curious_agent.app.milestones import summary
from curious_agent.app.signals import deferring_stop_signals
from curious_agent.app.trial import Trial, work
from curious_agent.errors import CuriousError
from curious_agent.runs.folder import RunFolder

MOST_DEATHS = 4
"""Of a trial's workers."""


def run_trials(
    trials: list[Trial], jobs: int | None, address: str | None, say: Callable[[str], None]
) -> None:
    """`jobs` at a time, or one for each core. One that fails does not hold up the others.

    The trials' folders get each checkpoint as it is written, so that is all that a stop can cost.
    """
    for trial in trials:
        trial.check()
    missing = [t for t in trials if not RunFolder(t.folder).was_finished_for(t.fingerprint())]
    say(f"{len(missing)} of {len(trials)} runs to do. If you stop, the same command goes on.")
    if not missing:
        return
    with deferring_stop_signals() as signals, cluster(address, jobs) as ray:
        dispatcher = _Dispatcher(ray, missing, say)
        try:
            while (dispatcher.waiting or dispatcher.running) and not signals:
                dispatcher.step(jobs or int(ray.cluster_resources().get("CPU", 1)))
        finally:
            dispatcher.close()
    if failures := dispatcher.failures:
        raise CuriousError(
            f"{len(failures)} of {len(trials)} runs failed; the first: {failures[0]}"
        )


class _Dispatcher:
    def __init__(self, ray: Any, trials: list[Trial], say: Callable[[str], None]) -> None:
        self._ray, self._say = ray, say
        self._work = ray.remote(num_cpus=1, max_retries=0)(work)
        self._deaths: Counter[Path] = Counter()
        self.waiting = deque(trials)
        self.running: dict[Any, tuple[Trial, ExitStack]] = {}
        """By the stream of its results: the trial, and its folder's lock."""
        self.failures: list[str] = []

    def step(self, jobs: int) -> None:
        while self.waiting and len(self.running) < jobs:
            self._start(self.waiting.popleft())
        for stream in self._ray.wait(list(self.running), timeout=0.2)[0]:
            self._take(stream)

    def close(self) -> None:
        for stream in list(self.running):
            self._ray.cancel(stream, force=True)
            self.running.pop(stream)[-1].close()

    def _start(self, trial: Trial) -> None:
        folder, lock = RunFolder(trial.folder), ExitStack()
        lock.enter_context(folder.locked())
        stream = self._work.remote(trial.command, *trial.packed(), folder.read_files())
        self.running[stream] = trial, lock

    def _take(self, stream: Any) -> None:
        trial, lock = self.running[stream]
        folder, errors = RunFolder(trial.folder), self._ray.exceptions
        try:
            result = self._ray.get(next(stream))
        except errors.RayTaskError as error:  # A bug, perhaps in a user's class or environment.
            result = str(error)
        except (errors.RayError, StopIteration):
            self._deaths[trial.folder] += 1
            given_up = self._deaths[trial.folder] >= MOST_DEATHS
            result = f"its worker died {MOST_DEATHS} times" if given_up else None
        if isinstance(result, dict):
            folder.write_files(result)
            return
        if result is None:
            self._say(f"{trial.folder}: its worker died; going on from the checkpoint")
            self.waiting.appendleft(trial)
        elif result:
            self.failures.append(f"{trial.folder}: {result}")
            self._say(f"{trial.folder}: failed: {result}")
        else:
            folder.note_finish(trial.fingerprint())
            self._say(f"{trial.folder}: {summary(folder.read_metrics()[-1])}")
        del self.running[stream]
        lock.close()
