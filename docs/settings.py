"""Write the tables of settings in the manual from the schemas: `make docs`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, get_args, get_origin

from curious_agent.runs.config import Config
from curious_agent.runs.explore_config import ExploreConfig
from curious_agent.settings import Settings

PAGES = {"settings.md": Config(), "explore.md": ExploreConfig(world="GYM_ID")}
HEAD = "| Setting | Default | Meaning |\n|---|---|---|\n"


def rows(settings: Settings, prefix: str = "") -> Iterator[str]:
    for name, field in type(settings).model_fields.items():
        if isinstance(value := getattr(settings, name), Settings):
            yield from rows(value, f"{prefix}{name}.")
            continue
        meaning = " ".join((field.description or "").split())
        if get_origin(field.annotation) is Literal:
            meaning += f" One of {', '.join(f'`{each}`' for each in get_args(field.annotation))}."
        default = json.dumps(value).strip('"')
        yield f"| `{prefix}{name}` | `{default}` | {meaning} |\n"


def up_to_date(page: str) -> str:
    """Its text. Each table follows a comment with a pattern for the names that it lists."""
    lines = list(rows(PAGES[page]))

    def table(found: re.Match[str]) -> str:
        return found[1] + HEAD + "".join(r for r in lines if re.match(rf"\| `(?:{found[2]})`", r))

    text = Path(__file__).with_name(page).read_text()
    return re.sub(r"(<!-- generated: (\S+) -->\n)(\|.*\n)*", table, text)


if __name__ == "__main__":
    for each in PAGES:
        Path(__file__).with_name(each).write_text(up_to_date(each))
