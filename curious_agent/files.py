"""What all our files share: a format version, one-line errors, and how YAML is read."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from curious_agent.errors import CuriousError
from curious_agent.settings import Settings, Values

FORMAT = 1
"""The version of scene files, and of every file in a run folder."""
MAX_VALUES = 200_000
"""In a YAML text, with its aliases written out."""


@contextmanager
def reporting(action: str, path: Path) -> Iterator[None]:
    """Turn a full disk, a missing file and their like into a one-line error."""
    try:
        yield
    except OSError as error:
        raise CuriousError(f"cannot {action} {path}: {error.strerror or error}") from None


def check_format(found: object, path: Path) -> None:
    if not isinstance(found, int | float):
        raise CuriousError(f"{path}: format must be a bare number, as {FORMAT}; got {found!r:.20}")
    if found != FORMAT:
        raise CuriousError(
            f"{path} has format {found!r:.20}, and this version reads format {FORMAT};"
            " a file from a newer curious-agent needs that version"
        )


def read_bytes(path: Path, limit: int) -> bytes:
    with reporting("read", path), path.open("rb") as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise CuriousError(f"{path} is too large: the limit is {limit:,} bytes")
    return content


def read_settings(path: Path, schema: type[Settings], max_bytes: int) -> Values:
    """The values in a YAML file. Only its format is checked."""
    values = parse_yaml(read_bytes(path, max_bytes), path)
    if not isinstance(values, dict | None):
        raise CuriousError(f"{path} must hold settings as 'key: value' lines")
    values = {  # A group whose lines are all commented out sets nothing.
        key: value
        for key, value in (values or {}).items()
        if value is not None or key not in schema.model_fields
    }
    check_format(values.pop("format", FORMAT), path)
    return values


def parse_yaml(text: str | bytes, source: object) -> Any:
    """YAML 1.2, in which `1e-3` is a number and a repeated key is an error."""
    yaml = YAML(typ="safe", pure=True)
    try:
        root = yaml.compose(text)
        if _count_values(root) > MAX_VALUES:
            raise CuriousError(f"{source} is too large: the limit is {MAX_VALUES:,} values")
        return root and yaml.constructor.construct_document(root)
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise CuriousError(f"{source}{line}: not valid YAML: {problem:.200}") from None


def yaml_text(values: Values, inline: bool = False) -> str:
    """With its format. `inline` puts each innermost list or group on one line."""
    yaml, text = YAML(), io.StringIO()
    yaml.default_flow_style = None if inline else False
    yaml.dump({"format": FORMAT, **values}, text)
    return text.getvalue()


def _count_values(root: Node) -> int:
    @cache
    def count(node: Node) -> int:
        if isinstance(node, MappingNode):
            return 1 + sum(count(key) + count(value) for key, value in node.value)
        return 1 + sum(map(count, node.value)) if isinstance(node, SequenceNode) else 1

    return count(root)
