"""What a user asks to be trained, by whichever interface."""

import json
import os
import re
import time
from pathlib import Path
from secrets import token_hex
from typing import Any, Self

from pydantic import BaseModel, Field

from curious_agent.errors import CuriousError
from curious_agent.runs.config import flattened, merged, nested, resolve
from curious_agent.runs.config_file import read_config
from curious_agent.runs.folder import RunFolder
from curious_agent.settings import Values

PathLike = str | os.PathLike[str]
STOP_FLAGS = ("steps", "seconds", "target")
FLAGS = ("world", "agent", "seed", *STOP_FLAGS)
"""The settings that have an argument of their own, in every interface."""
AS_JSON = "json:"
"""Starts a ROS parameter that holds what no parameter can: None, or a list of any kind."""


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
        name = re.sub(r"[^\w-]", "_", Path(resolve(self.values).world).stem)
        return RunFolder(Path("runs", f"{name}-{time.strftime('%Y%m%d-%H%M%S')}-{token_hex(2)}"))

    def to_parameters(self) -> dict[str, Any]:
        """As ROS parameters: each setting by its dotted name, `run`, `resume` and `started`."""
        resolve(self.values)  # What is not valid may not fit in a parameter.
        settings = {key: _as_parameter(value) for key, value in flattened(self.values).items()}
        run = str(self.folder().path.absolute())
        return settings | {"run": run, "resume": self.resume, "started": self.started}

    @classmethod
    def from_parameters(
        cls, run: object = None, resume: bool = False, config: object = None, **rest: Any
    ) -> Self:
        """The inverse of `to_parameters`. Any may be left out, and `config` may name a file."""
        started = rest.pop("started", time.monotonic())
        settings = [nested(key, _from_parameter(value)) for key, value in rest.items()]
        values = given_values(None if config is None else str(config), *settings)
        out = None if run is None else Path(str(run))
        return cls(values=values, out=out, resume=resume, started=started)


def _as_parameter(value: object) -> object:
    return value if isinstance(value, str | int | float) else AS_JSON + json.dumps(value)


def _from_parameter(value: object) -> object:
    if isinstance(value, str) and value.startswith(AS_JSON):
        return json.loads(value.removeprefix(AS_JSON))
    return value


def given_values(config: PathLike | Values | None, *overrides: Values, **flags: object) -> Values:
    """A config file or dict, then `overrides`, then those of the `FLAGS` that are not None."""
    flags = {name: value for name, value in flags.items() if value is not None}
    flags |= {name: os.fspath(value) for name, value in flags.items() if isinstance(value, Path)}
    stop = {name: flags.pop(name) for name in STOP_FLAGS if name in flags}
    base = (
        read_config(Path(config).expanduser()) if isinstance(config, str | os.PathLike) else config
    )
    return merged(base or {}, *overrides, flags, {"stop": stop} if stop else {})
