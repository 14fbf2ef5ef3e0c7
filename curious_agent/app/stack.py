"""The ROS graph as child processes, for machines without `ros2 launch`."""

import ctypes
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml

from curious_agent.app.graph import PACKAGE, PATIENCE, REMAP_ARGUMENTS, Deaths, NodeEntry, failure
from curious_agent.app.signals import noting_stop_signals
from curious_agent.errors import CuriousError

WORKSPACE_SETUP = Path(__file__).parents[2] / "ros2_ws/install/setup.sh"
PR_SET_PDEATHSIG = 1


def run_nodes(table: list[NodeEntry], respawn: bool = True) -> int:
    """Run them until one ends or a stop signal comes, then end all. Returns an exit status."""
    environment, deaths = ros_environment(), Deaths()
    processes: dict[str, subprocess.Popen[bytes]] = {}

    def revive(node: NodeEntry) -> bool:
        """Start it if it is not running. False if the graph is to end instead."""
        if process := processes.get(node.name):
            if (status := process.poll()) is None:
                return True
            if not (respawn and deaths.calls_for_respawn(node.name, status)):
                return False
            print(f"Node {node.name} died; respawning it.", file=sys.stderr)
        processes[node.name] = start_node(node, environment, Path(scratch))
        return True

    with noting_stop_signals() as signals, tempfile.TemporaryDirectory() as scratch:
        try:
            while not signals and all(map(revive, table)):
                time.sleep(0.05)
        finally:
            for process in processes.values():
                process.terminate()
            statuses = {name: _wait(process) for name, process in processes.items()}
    for name, status in statuses.items():
        if status < 0 and failure(status):
            raise CuriousError(f"node {name} was killed by {signal.Signals(-status).name}")
    return max(0, *statuses.values())  # A node that fails has said why.


def ros_environment() -> dict[str, str]:
    """This process's environment, with our workspace sourced unless one already is."""
    if _executables(dict(os.environ)):
        return dict(os.environ)
    if not WORKSPACE_SETUP.exists():
        raise CuriousError(
            "the ROS 2 packages are not built; run `make ros` in the repository,"
            " or source the workspace that has them"
        )
    listing = subprocess.check_output(["sh", "-c", '. "$0" >&2 && env -0', WORKSPACE_SETUP])
    return dict(entry.split("=", 1) for entry in os.fsdecode(listing).split("\0") if entry)


def start_node(
    node: NodeEntry, environment: dict[str, str], scratch: Path
) -> subprocess.Popen[bytes]:
    """Start `node` out of the terminal's reach, so that we alone decide when it stops."""
    folder = _executables(environment)
    if folder is None:
        raise CuriousError(f"the workspace has no {PACKAGE}; run `make ros` in the repository")
    command = [str(folder / node.name), *node.arguments]
    command += ["--ros-args", "-r", f"__ns:={node.namespace}", *REMAP_ARGUMENTS]
    if node.parameters:
        file = scratch / f"{node.name}.yaml"
        file.write_text(yaml.safe_dump({"/**": {"ros__parameters": node.parameters}}))
        command += ["--params-file", str(file)]
    return subprocess.Popen(
        command, env=environment, start_new_session=True, preexec_fn=_stop_with_parent
    )


def _executables(environment: dict[str, str]) -> Path | None:
    prefixes = filter(None, environment.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    return next(filter(Path.is_dir, (Path(prefix, "lib", PACKAGE) for prefix in prefixes)), None)


def _stop_with_parent() -> None:
    """Have the kernel send SIGTERM if we die without doing so."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def _wait(process: subprocess.Popen[bytes]) -> int:
    try:
        return process.wait(PATIENCE)
    except subprocess.TimeoutExpired:
        process.kill()
        return process.wait()
