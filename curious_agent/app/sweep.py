"""A file that describes a grid of runs. docs/sweeps.md has its keys."""

import json
import math
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, JsonValue, StrictInt, model_validator

from curious_agent.app.request import slug
from curious_agent.app.trial import Trial
from curious_agent.errors import CuriousError
from curious_agent.files import read_settings
from curious_agent.goals.regions import as_list
from curious_agent.runs.config import is_scene_file, merged, nested
from curious_agent.runs.config_file import MAX_BYTES
from curious_agent.runs.folder import Command
from curious_agent.settings import Settings, Values

MOST_TRIALS = 10_000
Names = Annotated[list[str], BeforeValidator(as_list), Field(min_length=1)]


class Sweep(Settings):
    command: Command = "train"
    worlds: Names
    agents: Names | None = None
    seeds: list[StrictInt] = Field(default=[0], min_length=1)
    settings: dict[str, JsonValue] = Field(default={})
    """For every run."""
    grid: dict[str, Annotated[list[JsonValue], Field(min_length=1)]] = Field(default={})
    """The values to try for each dotted setting."""

    @property
    def axes(self) -> dict[str, list[Any]]:
        """The seeds come first, so that a sweep that is stopped early has some of everything."""
        agents = {"agent": self.agents} if self.agents else {}
        return {"seed": self.seeds, "world": self.worlds, **agents, **self.grid}

    @model_validator(mode="after")
    def _check_axes(self) -> Self:
        for key in (self.settings | self.grid).keys() & {"world", "agent", "seed"}:
            raise ValueError(f"give the {key} under `{key}s`")
        if (count := math.prod(map(len, self.axes.values()))) > MOST_TRIALS:
            raise ValueError(f"a sweep may have {MOST_TRIALS:,} runs, and this has {count:,}")
        return self


def read_sweep(path: Path, out: Path) -> list[Trial]:
    """With their folders in `out`. The paths in the file are relative to it."""
    values, trials = read_settings(path, Sweep, MAX_BYTES), {}
    try:
        sweep = Sweep.checked(values)
        for point in product(*sweep.axes.values()):
            chosen = dict(zip(sweep.axes, point, strict=True))
            settings = [nested(*pair) for pair in (*sweep.settings.items(), *chosen.items())]
            if (folder := out / _place(chosen)) in trials:
                raise CuriousError(f"two runs would share {folder}; is a value given twice?")
            trials[folder] = Trial(folder, _rooted(merged(*settings), path.parent), sweep.command)
            trials[folder].check()
    except CuriousError as error:
        raise CuriousError(f"{path}: {error}") from None
    return list(trials.values())


def _place(chosen: Values) -> Path:
    """It does not depend on the other runs, so a sweep can grow."""
    world, rest = chosen["world"], sorted(chosen.keys() - {"world", "agent", "seed"})
    names = [Path(world).stem if is_scene_file(world) else world, chosen.get("agent", "default")]
    names += [f"{key}={json.dumps(chosen[key], separators=(',', '='))}" for key in rest]
    return Path(*(slug(name.replace('"', "")) for name in names), f"seed-{chosen['seed']}")


def _rooted(values: Values, root: Path) -> Values:
    paths = ["world"] * is_scene_file(values["world"])
    paths += ["init"] * isinstance(values.get("init"), str)
    return values | {key: str(root / Path(values[key]).expanduser()) for key in paths}
