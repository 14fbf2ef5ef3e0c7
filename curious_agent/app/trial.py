"""One run among many, and its side on a worker, which shares no disk with the caller."""

import contextlib
import json
import tempfile
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from curious_agent.app.request import Request, slug
from curious_agent.errors import CuriousError
from curious_agent.files import reporting, yaml_text
from curious_agent.runs.config import is_scene_file, resolve
from curious_agent.runs.explore_config import resolve_exploring
from curious_agent.runs.folder import CHECKPOINT, Command, Files, RunFolder
from curious_agent.settings import Values

RUN = "run"
"""The run's folder on a worker."""


class Trial(NamedTuple):
    folder: Path
    values: Values
    command: Command = "train"

    def check(self) -> None:
        (resolve if self.command == "train" else resolve_exploring)(self.values)

    def packed(self) -> tuple[str, Files]:
        """Its settings as JSON, and the files that those name."""
        values, files = dict(self.values), {}
        if is_scene_file(world := values.get("world", "")):
            values["world"] = Path(world).name
            files[values["world"]] = _scene(world)
        if init := values.get("init"):
            values["init"] = f"from-{slug(init)}"
            files[f"{values['init']}/{CHECKPOINT}"] = _checkpoint(init)
        return json.dumps(values, sort_keys=True), files

    def fingerprint(self) -> str:
        settings, files = self.packed()
        return f"{settings} {[zlib.crc32(content) for content in files.values()]}"


@cache  # So that all trials get the same, even if the file changes meanwhile.
def _scene(file: str) -> bytes:
    from sim_bridge.scene_file import read_scene  # It takes a second to import.

    return yaml_text(read_scene(file).model_dump(mode="json", exclude_none=True)).encode()


@cache
def _checkpoint(run: str) -> bytes:
    with reporting("read", path := Path(run, CHECKPOINT).expanduser()):
        return path.read_bytes()


def work(
    command: Command, settings: str, inputs: Files, so_far: Files
) -> Iterator[Files | str | None]:
    """The run's files at each checkpoint. Last comes any error, or None if it was stopped."""
    from curious_agent.app.explore import exploring  # Only the workers need torch.
    from curious_agent.app.train import training

    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        folder, sent = RunFolder(Path(RUN)), 0
        request = Request(values=json.loads(settings), out=folder.path, resume=True)
        try:
            RunFolder(Path()).write_files(inputs)
            folder.write_files(so_far)
            for status in (training if command == "train" else exploring)(request):
                written = (folder.path / CHECKPOINT).stat().st_mtime_ns
                if written != sent or status.ending:
                    sent = written
                    yield folder.read_files()
            problem = None if status.ending == "interrupted" else ""
        except CuriousError as error:
            problem = str(error)
    yield problem
