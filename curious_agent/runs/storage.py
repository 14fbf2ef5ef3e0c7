"""Files that are whole or absent, and that say when they are damaged or too new."""

import json
import os
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy

from curious_agent.errors import CuriousError
from curious_agent.files import FORMAT, check_format, reporting
from curious_agent.goals.arrays import Arrays

METADATA_KEY = "curious_agent"


class Stored(NamedTuple):
    """What a safetensors file holds."""

    header: dict[str, Any]
    arrays: Arrays


def write_atomically(path: Path, content: bytes) -> None:
    """Whenever the process or the machine dies, `path` is the old file or the new one."""
    partial = path.with_name(f".{path.name}.partial")
    with reporting("write", path):
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def save(path: Path, stored: Stored) -> None:
    # One key, since safetensors writes several in a random order.
    metadata = {"format": FORMAT, "checksum": _checksum(stored), "header": stored.header}
    arrays = {name: np.asarray(array, order="C") for name, array in stored.arrays.items()}
    write_atomically(path, safetensors.numpy.save(arrays, {METADATA_KEY: json.dumps(metadata)}))


def load(path: Path) -> Stored:
    try:
        with reporting("read", path), safetensors.safe_open(path, "numpy") as file:
            metadata = json.loads(file.metadata()[METADATA_KEY])
            check_format(metadata["format"], path)
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        stored = Stored(metadata["header"], arrays)
        if _checksum(stored) == metadata["checksum"]:
            return stored
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError):
        pass
    raise CuriousError(f"{path} is damaged, or was not written by curious-agent")


def _checksum(stored: Stored) -> int:
    checksum = zlib.crc32(json.dumps(stored.header).encode())
    for name, array in sorted(stored.arrays.items()):
        checksum = zlib.crc32(f"{name} {array.dtype} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(np.ascontiguousarray(array).data, checksum)
    return checksum
