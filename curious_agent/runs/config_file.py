"""Settings as YAML: the files that users write, `KEY=VALUE` pairs, and a run's `config.yaml`."""

import io
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from curious_agent.errors import CuriousError
from curious_agent.runs.config import Config, Values, nested
from curious_agent.runs.storage import FORMAT, check_format, reporting

LIBRARIES = ("gymnasium", "gymnasium-robotics", "mujoco", "numpy", "torch")
MAX_BYTES = 100_000


def read_config(path: Path) -> Values:
    """The settings in a file. A run's own `config.yaml` will do."""
    with reporting("read", path), path.open("rb") as file:
        text = file.read(MAX_BYTES + 1)
    if len(text) > MAX_BYTES:
        raise CuriousError(f"{path} is too large for a config file: over {MAX_BYTES:,} bytes")
    values = _parsed(text, path)
    if not isinstance(values, dict | None):
        raise CuriousError(f"{path} must hold settings as 'key: value' lines")
    values = {  # A group whose lines are all commented out sets nothing.
        key: value
        for key, value in (values or {}).items()
        if value is not None or key not in Config.model_fields
    }
    check_format(values.pop("format", FORMAT), path)
    values.pop("versions", None)
    return values


def read_assignment(assignment: str) -> Values:
    """One setting, as in `learner.width=64`."""
    name, equals, text = assignment.partition("=")
    if not equals:
        raise CuriousError(f"expected KEY=VALUE, as in learner.width=64; got {assignment!r}")
    return nested(name.strip(), _parsed(text, repr(assignment)))


def config_text(config: Config) -> str:
    """Every setting, and the versions of the libraries that shape the result."""
    versions = {library: version(library) for library in LIBRARIES}
    text = io.StringIO()
    YAML().dump({"format": FORMAT, **config.model_dump(), "versions": versions}, text)
    return text.getvalue()


def _parsed(text: str | bytes, source: object) -> Any:
    """YAML 1.2, in which `1e-3` is a number and a repeated key is an error."""
    try:
        return YAML(typ="safe", pure=True).load(text)
    except (YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise CuriousError(f"{source}{line}: not valid YAML: {problem}") from None
