"""Starting `curious-agent stack` with nothing sourced, and finding its nodes."""

import os
from contextlib import contextmanager

import psutil

from benchmarks.session import nodes_of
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


def gone(nodes):
    return not any(n.is_running() and n.status() != psutil.STATUS_ZOMBIE for n in nodes.values())
