"""The lines of metrics, for TensorBoard."""

from pathlib import Path
from typing import Any

from curious_agent.errors import needing
from curious_agent.files import reporting
from curious_agent.runs.config import flattened
from curious_agent.runs.metrics import Row


def summary_writer() -> Any:
    """The class, or else an error that says how to install it."""
    with needing("tensorboard"):
        from tensorboardX import SummaryWriter
    return SummaryWriter


class Board:
    def __init__(self, folder: Path, rows: list[Row]) -> None:
        """`rows` take the place of what a run wrote before it was resumed."""
        with reporting("write", folder):
            self._writer = summary_writer()(str(folder), purge_step=0, flush_secs=2)
        for row in rows:
            self.add(row)

    def add(self, row: Row) -> None:
        for name, value in flattened(row).items():
            if isinstance(value, int | float) and name not in ("format", "steps"):
                self._writer.add_scalar(name.replace(".", "/", 1), value, row["steps"])

    def close(self) -> None:
        self._writer.close()
