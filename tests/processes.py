"""Running the real command, and waiting on it."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

COMMAND = str(Path(sys.executable).with_name("curious-agent"))
ROOT = Path(__file__).parents[1]
TUTORIAL = ROOT / "docs/puck.yaml"
DEADLINE = 120
"""Seconds. Only a hang comes near it."""
SMALL = {
    "worlds": 8,
    "learner": {"width": 32, "batch_size": 32},
    "replay": {"capacity": 700},
    "evaluation": {"every": 1000, "episodes": 2},
}
"""A round is 200 steps, and replay wraps around in the fourth."""


def small_config(folder, **settings):
    path = folder / "small.yaml"
    path.write_text(json.dumps(SMALL | settings))
    return path


def run(*arguments, timeout=DEADLINE, **options):
    command = [COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)


@contextmanager
def started(*command, **options):
    """A process in its own group, which is gone with its children when the block ends."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True} | options
    # Tests that run in the background would pass on that Ctrl-C is ignored.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with psutil.Popen(list(map(str, command)), start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                for each in [*process.children(recursive=True), process]:
                    each.kill()


def finish(process):
    """Its exit status and output."""
    output, _ = process.communicate(timeout=DEADLINE)
    return process.returncode, output


def wait_until(condition, process=None, interval=0.02):
    deadline = time.monotonic() + DEADLINE
    while not condition():
        assert process is None or process.poll() is None, finish(process)
        assert time.monotonic() < deadline, "timed out"
        time.sleep(interval)


def press_ctrl_c(process):
    """As a terminal does: to the whole group."""
    os.killpg(process.pid, 2)


def metrics(folder):
    """The whole lines of `metrics.jsonl`, without their wall time."""
    path = folder / "metrics.jsonl"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [json.loads(line) | {"seconds": None} for line in lines]


def policy_bytes(folder):
    return (folder / "policy.safetensors").read_bytes()
