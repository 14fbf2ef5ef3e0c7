"""Finding runs, and grouping those that differ in nothing but their seed."""

from bisect import bisect_right
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from curious_agent.errors import CuriousError
from curious_agent.files import read_settings
from curious_agent.runs.config import OF_THE_MACHINE, RunSettings, flattened
from curious_agent.runs.config_file import MAX_BYTES
from curious_agent.runs.folder import CONFIG, METRICS, SCENE, RunFolder
from curious_agent.runs.metrics import Row
from curious_agent.settings import Values

IMMATERIAL = {"seed", "stop", "versions", "checkpoint_seconds", *OF_THE_MACHINE}
MOST_RUNS = 1000


class Record(NamedTuple):
    folder: Path
    settings: Values
    """By their dotted names."""
    scene: bytes
    rows: list[Row]

    @property
    def material(self) -> Values:
        return {k: v for k, v in self.settings.items() if k.partition(".")[0] not in IMMATERIAL}


Groups = dict[str, list[Record]]


def find_runs(paths: list[Path]) -> list[Record]:
    """Each path is a run, or a folder with runs in it."""
    folders: dict[Path, Path] = {}
    for path in (path.expanduser() for path in paths):
        if not (found := sorted(file.parent for file in path.rglob(METRICS))):
            raise CuriousError(f"there is no run in {path}")
        folders |= {folder.resolve(): folder for folder in found}
    if len(folders) > MOST_RUNS:
        raise CuriousError(f"a report may have {MOST_RUNS:,} runs, and these are {len(folders):,}")
    return [_record(folder) for folder in folders.values()]


def by_world(records: list[Record]) -> list[Groups]:
    """The runs that can be compared, because they have the same world and the same measures."""
    worlds = defaultdict(list)
    for record in records:
        settings = record.settings
        worlds[settings.get("world"), "agent" in settings, record.scene].append(record)
    return [_grouped(each) for each in worlds.values()]


def on_common_steps(records: list[Record]) -> list[list[Row]]:
    """Each run's newest line at every step where any has one, from when all have one."""
    runs = [record.rows for record in records if record.rows]
    start = max(rows[0]["steps"] for rows in runs)
    steps = sorted({row["steps"] for rows in runs for row in rows if row["steps"] >= start})
    return [
        [
            rows[bisect_right(rows, at, key=lambda row: row["steps"]) - 1] | {"steps": at}
            for at in steps
        ]
        for rows in runs
    ]


def _record(folder: Path) -> Record:
    settings = flattened(read_settings(folder / CONFIG, RunSettings, MAX_BYTES))
    scene = (folder / SCENE).read_bytes() if (folder / SCENE).exists() else b""
    rows, before = RunFolder(folder).read_metrics(), {"steps": 0, "seconds": 0}
    for row in rows:
        row["speed"] = (row["steps"] - before["steps"]) / max(
            row["seconds"] - before["seconds"], 0.01
        )
        before = row
    return Record(folder, settings, scene, rows)


def _grouped(records: list[Record]) -> Groups:
    """Named by as few settings as tell them apart: an agent stands for all of its preset."""
    settings = [record.material for record in records]
    keys = dict.fromkeys(["agent", "reward", *(key for each in settings for key in each)])
    labels = [""] * len(records)
    for key in keys:
        longer = [
            f"{old}, {key} = {new.get(key)}" for old, new in zip(labels, settings, strict=True)
        ]
        labels = longer if len(set(longer)) > len(set(labels)) else labels
    groups = defaultdict(list)
    for label, record in zip(labels, records, strict=True):
        usual = record.settings.get("agent") or record.settings.get("reward")
        groups[label.removeprefix(", ") or str(usual)].append(record)
    return dict(groups)
