"""The errors that a user can cause and mend. Anything else is a bug, and keeps its traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class CuriousError(Exception):
    """A failure whose message names its cause and is fit to show as it is."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """Say that `name` is no valid `kind`, with the nearest one and all the choices."""
    choices = list(valid)
    nearest = get_close_matches(name, choices, n=1, cutoff=0)[0]
    return f"unknown {kind} {name!r}; did you mean {nearest!r}? Valid: {', '.join(choices)}"
