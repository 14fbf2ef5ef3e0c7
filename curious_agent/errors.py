"""The errors that a user can cause and mend. Anything else is a bug, and keeps its traceback."""

import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Self


class CuriousError(Exception):
    """A failure whose message names its cause and is fit to show as it is."""

    @classmethod
    def at(cls, keys: Iterable[object], problem: str) -> Self:
        """A problem with the setting that `keys` lead to."""
        place = ".".join(key if key.isprintable() else repr(key) for key in map(str, keys))
        return cls(f"{place:.200}: {problem}" if place else problem)


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports of an optional part."""
    try:
        yield
    except ModuleNotFoundError as error:
        name, command = str(error.name).partition(".")[0], install_command(extra)
        raise CuriousError(f"this needs {name}; install it with: {command}") from None


def install_command(extra: str) -> str:
    return shlex.join([sys.executable, "-m", "pip", "install", f"curious-agent[{extra}]"])


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """Say that `name` is no valid `kind`, with the nearest one and all the choices."""
    choices = list(valid)
    nearest = get_close_matches(name[:100], choices, n=1, cutoff=0)[0]
    return f"unknown {kind} {name!r:.200}; did you mean {nearest!r}? Valid: {', '.join(choices)}"
