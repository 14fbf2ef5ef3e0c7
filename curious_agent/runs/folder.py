"""The files of a run, and the lock that gives them a single writer."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Literal, NamedTuple

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from curious_agent.control.policy import Policy
from curious_agent.errors import CuriousError
from curious_agent.files import check_format, reporting, yaml_text
from curious_agent.goals.modules import WorldSpec
from curious_agent.runs import storage
from curious_agent.runs.config import RunSettings
from curious_agent.runs.config_file import config_text
from curious_agent.runs.metrics import Row
from curious_agent.runs.storage import Stored
from curious_agent.runs.world import Blueprint
from curious_agent.settings import Values

CHECKPOINT = "checkpoint.safetensors"
POLICY = "policy.safetensors"
CONFIG = "config.yaml"
SCENE = "scene.yaml"
METRICS = "metrics.jsonl"
LAUNCH = ".launch"
FINISHED = ".finished"
BOARD = "tensorboard"
FILES = (CHECKPOINT, POLICY, CONFIG, SCENE, METRICS)
Command = Literal["train", "explore"]
Files = dict[str, bytes]
"""By their paths in a folder."""


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Create the folder if need be, and keep other writers out. The lock dies with us."""
        lock = FileLock(self.path / ".lock", blocking=False)
        with reporting("write", self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                raise CuriousError(f"another process is writing the run {self.path}") from None
        try:
            yield
        finally:
            lock.release()

    def checkpoint(self, resume: bool, command: Command = "train") -> Stored | None:
        """What to go on from, or None if a new run can start here and overwrite nothing."""
        found = [name for name in FILES if (self.path / name).exists()]
        if not found:
            return None
        if CHECKPOINT not in found:
            raise CuriousError(
                f"{self.path} holds {found[0]} but no checkpoint to resume; choose another folder"
            )
        if not resume:
            raise CuriousError(
                f"{self.path} already holds a run; resume it (--resume) or choose another folder"
            )
        return self.read_checkpoint(command)

    def read_checkpoint(self, command: Command = "train") -> Stored:
        if not (self.path / CHECKPOINT).exists():
            raise CuriousError(f"no trained run: {self.path / CHECKPOINT} does not exist")
        return _check_command(storage.load(self.path / CHECKPOINT), command, self.path)

    def was_opened_by(self, launch: str) -> bool:
        """Whether this is a restart of the command that last called `note_opening`."""
        return self._says(LAUNCH, launch)

    def note_opening(self, launch: str) -> None:
        storage.write_atomically(self.path / LAUNCH, launch.encode())

    def was_finished_for(self, trial: str) -> bool:
        """Whether it is whole, and `note_finish` was last called for the same."""
        whole = all((self.path / name).exists() for name in (CHECKPOINT, POLICY, METRICS))
        return whole and self._says(FINISHED, trial)

    def note_finish(self, trial: str) -> None:
        storage.write_atomically(self.path / FINISHED, trial.encode())

    def _says(self, name: str, text: str) -> bool:
        with reporting("read", self.path):
            return (self.path / name).exists() and (self.path / name).read_text() == text

    def read_files(self) -> Files:
        """The checkpoint comes first, since a folder without it cannot be resumed."""
        paths = [*(self.path / name for name in FILES), *self.path.glob(f"{BOARD}/*")]
        with reporting("read", self.path):
            return {str(p.relative_to(self.path)): p.read_bytes() for p in paths if p.is_file()}

    def write_files(self, files: Files) -> None:
        for name, content in files.items():
            with reporting("write", path := self.path / name):
                path.parent.mkdir(parents=True, exist_ok=True)
            storage.write_atomically(path, content)

    def write_checkpoint(self, checkpoint: Stored) -> None:
        storage.save(self.path / CHECKPOINT, checkpoint)

    def write_policy(self, policy: Stored) -> None:
        storage.save(self.path / POLICY, policy)

    def write_config(self, config: RunSettings) -> None:
        storage.write_atomically(self.path / CONFIG, config_text(config).encode())

    def write_scene(self, description: Values) -> None:
        storage.write_atomically(self.path / SCENE, yaml_text(description, inline=True).encode())

    def write_metrics(self, rows: list[Row]) -> None:
        storage.write_atomically(self.path / METRICS, "".join(map(_line, rows)).encode())

    def read_metrics(self) -> list[Row]:
        with reporting("read", self.path / METRICS), (self.path / METRICS).open() as file:
            try:
                rows = [json.loads(line) for line in file if line.endswith("\n") and line.strip()]
                for row in rows:
                    check_format(row["format"], self.path / METRICS)
            except (ValueError, KeyError, TypeError):
                raise CuriousError(f"{self.path / METRICS} is damaged") from None
        return rows

    def append_metrics(self, row: Row) -> None:
        with reporting("write", self.path / METRICS), (self.path / METRICS).open("a") as file:
            file.write(_line(row))


def _line(row: Row) -> str:
    return json.dumps(row) + "\n"


def command_of(stored: Stored) -> str:
    """The one that wrote a policy or a checkpoint."""
    return str(stored.header.get("command", "train"))


def _check_command(stored: Stored, wanted: Command, path: Path) -> Stored:
    if (found := command_of(stored)) != wanted:
        raise CuriousError(f"{path} is from `curious-agent {found}`, and this needs `{wanted}`")
    return stored


def stored_policy(policy: Policy, blueprint: Blueprint, steps: int) -> Stored:
    header = {"spec": asdict(policy.spec), "steps": steps, **blueprint.model_dump()}
    return Stored(header, policy.arrays)


def read_policy_file(run: str | os.PathLike[str]) -> Stored:
    """Of either command, given the run's folder or the file."""
    path = Path(run).expanduser()
    path = path / POLICY if path.is_dir() else path
    if not path.exists():
        raise CuriousError(f"no trained policy: {path} does not exist")
    if "round" in (stored := storage.load(path)).header:
        raise CuriousError(f"{path} is not a policy; give the run's folder or its {POLICY}")
    return stored


class Trained(NamedTuple):
    """A run's policy, with the world and the number of steps that it was trained in."""

    policy: Policy
    blueprint: Blueprint
    steps: int


def read_policy(run: str | os.PathLike[str]) -> Trained:
    header, arrays = _check_command(read_policy_file(run), "train", Path(run))
    policy = Policy(TypeAdapter(WorldSpec).validate_python(header["spec"]), arrays)
    return Trained(policy, Blueprint(**header), header["steps"])


def load_policy(run: str | os.PathLike[str]) -> Policy:
    """The policy of a run, given its folder or its `policy.safetensors`. Needs no simulator."""
    return read_policy(run)[0]
