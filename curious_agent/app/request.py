"""What a user asks to be trained, by whichever interface."""

import os
import re
import time
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from curious_agent.app.graph import PLAIN_FIELDS, as_parameter, from_parameter, launch_name
from curious_agent.errors import CuriousError
from curious_agent.runs.board import summary_writer
from curious_agent.runs.config import Config, RunSettings, flattened, merged, nested, resolve
from curious_agent.runs.config_file import read_config
from curious_agent.runs.folder import RunFolder
from curious_agent.settings import Settings, Values

PathLike = str | os.PathLike[str]
STOP_FLAGS = ("steps", "seconds", "target")
FLAGS = ("world", "agent", "seed", "device", "init", "tensorboard", *STOP_FLAGS)
"""The settings that have an argument of their own, in every interface."""


class Request(Settings):
    values: Values
    """Only the settings that the user gave."""
    out: Path | None = None
    resume: bool = False
    """Go on from the checkpoint in the run folder."""
    started: float = Field(default_factory=time.monotonic)
    """When the command began, by `time.monotonic`."""
    launch: str = Field(default_factory=launch_name, pattern=r"^[\w-]+$")
    """Tells one command from another. A learner that is respawned has the same, and goes on."""
    on_robot: bool = False
    """The episodes come from a robot, and the run must have been trained before."""

    def folder(self) -> RunFolder:
        """`out`, or else a new folder under `runs/`."""
        if self.values.get("tensorboard"):
            summary_writer()  # If it is missing, that is said before anything is written.
        if self.out:
            return RunFolder(self.out.expanduser())
        if self.resume:
            raise CuriousError("to resume a run, name its folder (--out)")
        world = str(self.values.get("world", Config().world)).rpartition(":")[2]
        return RunFolder(Path("runs", f"{slug(Path(world).stem)}-{self.launch}"))

    def to_parameters(self) -> dict[str, Any]:
        """As ROS parameters: each setting by its dotted name, `run`, and the other fields."""
        resolve(self.values)  # What is not valid may not fit in a parameter.
        settings = {key: as_parameter(value) for key, value in flattened(self.values).items()}
        run = {"run": str(self.out.expanduser().absolute())} if self.out else {}
        return settings | run | self.model_dump(include=PLAIN_FIELDS)

    @classmethod
    def from_parameters(cls, run: object = None, config: object = None, **rest: Any) -> Self:
        """The inverse of `to_parameters`. Any may be left out, and `config` may name a file."""
        fields = {name: rest.pop(name) for name in {*PLAIN_FIELDS, "on_robot"} & rest.keys()}
        settings = [nested(key, from_parameter(value)) for key, value in rest.items()]
        values = given_values(None if config is None else str(config), *settings)
        out = None if run is None else Path(str(run))
        return cls.checked({"values": values, "out": out, **fields})


def slug(text: str) -> str:
    """Fit for the name of a folder."""
    return re.sub(r"[^\w.,=+-]|^\.", "_", text)[:100]


def given_values(
    config: PathLike | Values | None,
    *overrides: Values,
    schema: type[RunSettings] = Config,
    **flags: object,
) -> Values:
    """A config file or dict, then `overrides`, then those of the `FLAGS` that are not None."""
    flags = {name: value for name, value in flags.items() if value is not None}
    flags |= {name: os.fspath(value) for name, value in flags.items() if isinstance(value, Path)}
    stop = {name: flags.pop(name) for name in STOP_FLAGS if name in flags}
    if isinstance(config, str | os.PathLike):
        config = read_config(Path(config).expanduser(), schema)
    return merged(config or {}, *overrides, flags, {"stop": stop} if stop else {})
