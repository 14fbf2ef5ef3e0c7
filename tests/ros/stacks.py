"""Starting `curious-agent stack` with nothing sourced, and finding its nodes."""

import os
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.processes import COMMAND, metrics, small_config, started, wait_until


def stack(namespace, *flags, **options):
    unsourced = {
        k: v for k, v in os.environ.items() if k not in ("AMENT_PREFIX_PATH", "PYTHONPATH")
    }
    return started(COMMAND, "stack", *flags, "--namespace", namespace, env=unsourced, **options)


@contextmanager
def training(tmp_path, namespace, world="hook", *more):
    """A stack that has got going, and its nodes."""
    out = tmp_path / "run"
    flags = ["--config", small_config(tmp_path), "--out", out, *more, "--seconds", 600]
    with stack(namespace, world, *flags, cwd=tmp_path) as process:
        wait_until(lambda: metrics(out), process)
        yield process, nodes_of(process)


def nodes_of(process):
    """By name."""
    nodes = {}
    for child in process.children():
        with suppress(psutil.Error, StopIteration):
            nodes[next(Path(word).name for word in child.cmdline() if "/curious_ros/" in word)] = (
                child
            )
    return nodes


def gone(nodes):
    return not any(n.is_running() and n.status() != psutil.STATUS_ZOMBIE for n in nodes.values())
