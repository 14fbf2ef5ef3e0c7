"""What a user asks to be trained, by whichever interface."""

import os
import time
from pathlib import Path

from pydantic import BaseModel, Field

from curious_agent.errors import CuriousError
from curious_agent.runs.config import Config, Values, merged, resolve, resumed
from curious_agent.runs.config_file import read_config
from curious_agent.runs.folder import RunFolder
from curious_agent.runs.storage import Stored

PathLike = str | os.PathLike[str]
STOP_FLAGS = ("steps", "seconds", "target")
FLAGS = ("world", "agent", "seed", *STOP_FLAGS)
"""The settings that have an argument of their own, in every interface."""


class Request(BaseModel):
    values: Values
    """Only the settings that the user gave."""
    out: Path | None = None
    resume: bool = False
    started: float = Field(default_factory=time.monotonic)
    """When the command began, by `time.monotonic`."""

    def folder(self) -> RunFolder:
        """`out`, or else a new folder under `runs/`."""
        if self.out:
            return RunFolder(self.out.expanduser())
        if self.resume:
            raise CuriousError("to resume a run, name its folder (--out)")
        name = f"{resolve(self.values).world}-{time.strftime('%Y%m%d-%H%M%S')}"
        return RunFolder(Path("runs", name))

    def config(self, saved: Stored | None) -> Config:
        if saved:
            return resumed(resolve(saved.header["config"]), self.values)
        return resolve(self.values)


def given_values(config: PathLike | Values | None, *overrides: Values, **flags: object) -> Values:
    """A config file or dict, then `overrides`, then those of the `FLAGS` that are not None."""
    flags = {name: value for name, value in flags.items() if value is not None}
    stop = {name: flags.pop(name) for name in STOP_FLAGS if name in flags}
    base = (
        read_config(Path(config).expanduser()) if isinstance(config, str | os.PathLike) else config
    )
    return merged(base or {}, *overrides, flags, {"stop": stop} if stop else {})
