import json
import os
import shutil
import socket
import sys
from contextlib import suppress

import psutil
import pytest

from curious_agent import CuriousError
from curious_agent.app.cluster import LOCAL_VARIABLES, cluster
from curious_agent.app.sweep import read_sweep
from tests.processes import (
    COMMAND,
    ROOT,
    SMALL,
    TUTORIAL,
    finish,
    metrics,
    policy_bytes,
    run,
    started,
    wait_until,
)

TWO_NODES = """
import sys
from curious_agent.app.cluster import LOCAL_OPTIONS, confined
with confined():
    from ray.cluster_utils import Cluster
    cluster = Cluster()
    cluster.add_node(num_cpus=1, **LOCAL_OPTIONS)
    cluster.add_node(num_cpus=1, resources=LOCAL_OPTIONS["resources"])
print(cluster.address, flush=True)
sys.stdin.read()
cluster.shutdown()
"""


def sweep_file(folder, **keys):
    (folder / "sweep.yaml").write_text(json.dumps(keys))
    return folder / "sweep.yaml"


def busy_workers(process):
    workers = []
    for child in process.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            workers += [child] * child.name().startswith("ray::work")
    return workers


def addresses(process):
    found = set()
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            found |= {link.laddr.ip for link in each.net_connections("inet")}
    return {address.removeprefix("::ffff:") for address in found}


def test_the_grid_by_hand(tmp_path):
    trials = read_sweep(ROOT / "examples/sweep.yaml", tmp_path)
    assert len(trials) == 24 and [trial.values["seed"] for trial in trials[:9]] == [0] * 8 + [1]
    assert trials[-1].folder == tmp_path / "hook-and-puck/curious/learner.width=128/seed-2"
    assert trials[-1].values == {
        "world": str(ROOT / "examples/hook-and-puck.yaml"),
        "agent": "curious",
        "seed": 2,
        "stop": {"steps": 160_000},
        "learner": {"width": 128},
    }


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"seeds": 3}, "seeds: input should be a valid list"),
        ({"seeds": [1, 1]}, "is a value given twice"),
        ({"seed": [1]}, "did you mean 'seeds'"),
        ({"grid": {"learner.widht": [1]}}, "did you mean 'width'"),
        ({"settings": {"agent": "her"}}, "under `agents`"),
        ({"grid": {f"key{i}": [1, 2] for i in range(40)}}, "may have 10,000 runs"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, keys, message):
    with pytest.raises(CuriousError, match=message):
        read_sweep(sweep_file(tmp_path, worlds="hook", **keys), tmp_path)


def test_locally_a_killed_trial_is_retried_and_a_failed_one_holds_up_no_other(tmp_path, unbroken):
    settings = SMALL | {"stop": {"steps": 6000}, "checkpoint_seconds": 0.2}
    grid = {"learner.learning_rate": [1e30, 0.002]}
    command = ["sweep", sweep_file(tmp_path, worlds="hook", settings=settings, grid=grid)]
    command += ["--out", tmp_path / "out", "--jobs", 1]
    good = tmp_path / "out/hook/default/learner.learning_rate=0.002/seed-0"
    with started(COMMAND, *command) as process:
        wait_until(lambda: metrics(good), process)
        children = process.children(recursive=True)
        assert addresses(process) <= {"127.0.0.1", "::1"}
        assert not any("dashboard.py" in " ".join(each.cmdline()) for each in children)
        (worker,) = busy_workers(process)
        worker.kill()
        status, output = finish(process)
    assert status == 1 and "its worker died" in output and "1 of 2 runs failed" in output
    assert policy_bytes(good) == policy_bytes(unbroken) and metrics(good) == metrics(unbroken)
    wait_until(lambda: all(not c.is_running() or c.status() == "zombie" for c in children))

    sweep_file(tmp_path, worlds="hook", settings=settings, grid={"learner.learning_rate": [0.002]})
    assert run(*command).stdout.startswith("0 of 1 runs to do")


def test_two_nodes_share_the_trials_and_need_none_of_the_callers_files(tmp_path):
    shutil.copy(TUTORIAL, tmp_path)
    settings = SMALL | {"stop": {"steps": 2000}}
    sweep_file(tmp_path, worlds=["puck.yaml"], seeds=[0, 1], settings=settings)
    options = {"env": os.environ | LOCAL_VARIABLES | {"RAY_AUTH_TOKEN": "test"}}
    with started(sys.executable, "-c", TWO_NODES, stdin=-1, stderr=None, **options) as nodes:
        address = nodes.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        flags = ["--address", address, "--out", "out"]
        with started(COMMAND, "sweep", "sweep.yaml", *flags, cwd=tmp_path, **options) as process:
            wait_until(lambda: len(busy_workers(nodes)) == 2, process)
            assert len({worker.ppid() for worker in busy_workers(nodes)}) == 2
            assert addresses(nodes) | addresses(process) <= {"127.0.0.1", "::1"}
            assert not any(w.cwd().startswith(str(tmp_path)) for w in busy_workers(nodes))
            status, output = finish(process)
        finish(nodes)
    assert status == 0, output
    for seed in (0, 1):
        assert metrics(tmp_path / f"out/puck/default/seed-{seed}")[-1]["steps"] == 2000


def test_an_address_where_nothing_listens_is_refused():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(CuriousError, match="no Ray cluster answers"), cluster(address, None):
            pass
