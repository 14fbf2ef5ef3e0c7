"""Settings as YAML: the files that users write, `KEY=VALUE` pairs, and a run's `config.yaml`."""

from importlib.metadata import version
from pathlib import Path

from curious_agent.errors import CuriousError
from curious_agent.files import parse_yaml, read_settings, yaml_text
from curious_agent.runs.config import RunSettings, nested
from curious_agent.settings import Values

LIBRARIES = ("gymnasium", "gymnasium-robotics", "mujoco", "numpy", "torch")
MAX_BYTES = 100_000


def read_config(path: Path, schema: type[RunSettings]) -> Values:
    """The settings in a file. A run's own `config.yaml` will do."""
    values = read_settings(path, schema, MAX_BYTES)
    values.pop("versions", None)
    return values


def read_assignment(assignment: str) -> Values:
    """One setting, as in `learner.width=64`."""
    name, equals, text = assignment.partition("=")
    if not equals:
        raise CuriousError(f"expected KEY=VALUE, as in learner.width=64; got {assignment!r}")
    return nested(name.strip(), parse_yaml(text, repr(assignment)))


def config_text(config: RunSettings) -> str:
    """Every setting, and the versions of the libraries that shape the result."""
    versions = {library: version(library) for library in LIBRARIES}
    return yaml_text(config.model_dump() | {"versions": versions})
