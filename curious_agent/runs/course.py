"""What every kind of run does alike: count steps and time, keep its folder, and end."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal, TypeVar

from curious_agent.files import FORMAT
from curious_agent.goals.arrays import check_finite
from curious_agent.runs.board import Board
from curious_agent.runs.config import RunSettings
from curious_agent.runs.folder import BOARD, Command, RunFolder
from curious_agent.runs.metrics import Row
from curious_agent.runs.storage import Stored

Ending = Literal["target", "steps", "seconds", "interrupted"]


@dataclass(frozen=True)
class Standing:
    """Where a run stands."""

    folder: Path
    steps: int
    seconds: float
    metrics: Row | None
    """The newest line of `metrics.jsonl`."""
    ending: Ending | None
    """Why the run has ended, once it has."""


AnyStanding = TypeVar("AnyStanding", bound=Standing)


def watched(
    statuses: Generator[AnyStanding, None, None], watch: Callable[[AnyStanding], object] | None
) -> AnyStanding:
    """Show `watch` each status of a run, and return the last."""
    with closing(statuses):
        for status in statuses:
            if watch:
                watch(status)
    return status


class Course(ABC):
    command: ClassVar[Command]

    def __init__(
        self, config: RunSettings, folder: RunFolder, started: float, saved: Stored | None
    ) -> None:
        """`started` is when the command was, by `time.monotonic`. Call `_begin` when ready."""
        header: Row = saved.header if saved else {"round": 0, "steps": 0, "seconds": 0}
        self._settings, self._folder = config, folder
        self.round: int = header["round"]
        """The next one to learn from."""
        self._steps: int = header["steps"]
        self._started: float = started - header["seconds"]
        self.rows: list[Row] = header.get("metrics", [])
        self._ending: Ending | None = None
        self._board: Board | None = None

    @property
    def ended(self) -> bool:
        return self._ending is not None

    def status(self) -> Standing:
        newest = self.rows[-1] if self.rows else None
        return Standing(self._folder.path, self._steps, self._seconds, newest, self._ending)

    def finish(self) -> None:
        """End with a line of metrics and a checkpoint, whether or not a limit has been met."""
        if not self.rows or self.rows[-1]["steps"] < self._steps:
            self._add_row(target=None)
        self.save()
        if self._board:
            self._board.close()
        self._ending = self._ending or "interrupted"

    def leave_out(self, seconds: float) -> None:
        """Do not count a pause towards the run's time."""
        self._started += seconds

    def save(self) -> None:
        """Write the checkpoint and the policy."""
        header, arrays = self._memory()
        check_finite(arrays, "has turned NaN or infinite, and is not saved")
        header |= {"command": self.command, "config": self._settings.model_dump()}
        header |= {"round": self.round, "steps": self._steps, "seconds": self._seconds}
        self._saved = time.monotonic()
        self._folder.write_checkpoint(Stored(header | {"metrics": self.rows}, arrays))
        self._write_policy()

    @abstractmethod
    def _measure(self, target: float | None) -> Row:
        """What is particular to this kind of run, for a line of metrics."""

    @abstractmethod
    def _meets(self, target: float) -> bool: ...

    @abstractmethod
    def _memory(self) -> Stored:
        """Likewise, for the checkpoint."""

    @abstractmethod
    def _write_policy(self) -> None: ...

    @property
    def _seconds(self) -> float:
        return time.monotonic() - self._started

    def _begin(self) -> None:
        self._ending = self._reason_to_end()
        self.save()  # First, so that a folder with any other file in it can be resumed.
        self._folder.write_config(self._settings)
        self._folder.write_metrics(self.rows)  # Drops the lines that were ahead of the checkpoint.
        if self._settings.tensorboard:
            self._board = Board(self._folder.path / BOARD, self.rows)

    def _count_round(self, steps: int, every: int) -> None:
        """There is a line of metrics after `every` so many steps."""
        due = (self._steps + steps) // every > self._steps // every
        self.round, self._steps = self.round + 1, self._steps + steps
        if due or self._reason_to_end():
            self._add_row(self._settings.stop.target)
        self._ending = self._reason_to_end()
        if not self.ended and time.monotonic() - self._saved >= self._settings.checkpoint_seconds:
            self.save()

    def _add_row(self, target: float | None) -> None:
        measured = self._measure(target)
        row = {"format": FORMAT, "steps": self._steps, "seconds": round(self._seconds, 2)}
        self.rows.append(row | measured)
        self._folder.append_metrics(self.rows[-1])
        if self._board:
            self._board.add(self.rows[-1])

    def _reason_to_end(self) -> Ending | None:
        stop = self._settings.stop
        if stop.target is not None and self._meets(stop.target):
            return "target"
        if stop.steps and self._steps >= stop.steps:
            return "steps"
        if stop.seconds and self._seconds >= stop.seconds:
            return "seconds"
        return None
