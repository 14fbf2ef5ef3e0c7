"""Further pairs of a simulator and a policy. A round of one pair is 200 steps."""

import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from itertools import pairwise

import pytest

from tests.processes import (
    COMMAND,
    finish,
    metrics,
    press_ctrl_c,
    small_config,
    started,
    wait_until,
)
from tests.ros.stacks import stack

EVERY_ROUND = {"evaluation": {"every": 1, "episodes": 1}, "scene": {"episode_steps": 50}}


def rounds(out):
    """The steps in each."""
    return [b["steps"] - a["steps"] for a, b in pairwise(metrics(out))]


@contextmanager
def two_hosts():
    """What enters each of two network namespaces, which are wired to each other alone."""
    with ExitStack() as held:
        entries = []
        for unshare in (["unshare", "-rn"], None):
            command = unshare or [*entries[0], "unshare", "-n"]
            holder = held.enter_context(started(*command, "sh", "-c", "echo; exec sleep 600"))
            if holder.stdout.readline() != "\n":
                pytest.skip("this system does not let us make network namespaces")
            entries.append(["nsenter", "--preserve-credentials", "-U", "-n", "-t", str(holder.pid)])
        wire = f"ip link add wire type veth peer name wire netns {holder.pid}"
        subprocess.run([*entries[0], *wire.split()], check=True)
        for number, enter in enumerate(entries, 1):
            up = f"ip addr add 192.0.2.{number}/24 dev wire; ip link set wire up; ip link set lo up"
            subprocess.run(
                [*enter, "sh", "-ec", f"{up}; ip route add default dev wire"], check=True
            )
        yield entries


def test_pairs_join_and_leave_a_run(sourced, tmp_path, namespace):
    out, config = tmp_path / "run", small_config(tmp_path, **EVERY_ROUND)
    with stack(namespace, "hook", "--config", config, "--out", out, "--seconds", 600) as graph:
        with stack(namespace, "--mode", "join") as early:
            wait_until(lambda: 400 in rounds(out), graph)
            with stack(namespace, "--mode", "join") as late:
                wait_until(lambda: 600 in rounds(out), late)  # And then it is killed.
            press_ctrl_c(early)
            status, output = finish(early)
            assert status == 0 and "Joined the run of hook" in output
        wait_until(lambda: rounds(out)[-3:] == [200] * 3, graph)
        press_ctrl_c(graph)
        status, output = finish(graph)
    assert status == 0 and "respawning" not in output and metrics(out)[-1]["diverged"] == 0


@pytest.mark.skipif(not shutil.which("ip"), reason="it needs iproute2")
def test_a_pair_joins_from_another_network_namespace(sourced, tmp_path):
    out, config = tmp_path / "run", small_config(tmp_path, **EVERY_ROUND)
    flags = ["--config", config, "--out", out, "--seconds", 600]
    with (
        two_hosts() as (here, there),
        started(*here, COMMAND, "stack", "hook", "--network", *flags) as graph,
    ):
        with started(*there, COMMAND, "stack", "--mode", "join", "--network") as pair:
            wait_until(lambda: rounds(out).count(400) >= 3, pair)
        wait_until(lambda: rounds(out)[-3:] == [200] * 3, graph)
        press_ctrl_c(graph)
        assert finish(graph)[0] == 0
