"""The four nodes as real processes, over real DDS."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

from curious_agent.app.graph import Graph, node_table
from curious_agent.app.request import Request
from curious_agent.app.stack import start_node
from curious_agent.runs import storage
from tests.processes import (
    COMMAND,
    DEADLINE,
    SMALL,
    TUTORIAL,
    finish,
    metrics,
    policy_bytes,
    press_ctrl_c,
    run,
    small_config,
    started,
    wait_until,
)
from tests.ros.stacks import gone, training

pytestmark = pytest.mark.usefixtures("sourced")


def listen(sourced, namespace, *things):
    script = Path(__file__).with_name("listener.py")
    with started(sys.executable, script, namespace, *things, env=sourced, stderr=None) as listener:
        return json.loads(finish(listener)[1])


def test_the_graph_learns_exactly_what_the_embedded_trainer_does(tmp_path, namespace, unbroken):
    out = tmp_path / "my run: é #1"
    flags = ["--config", small_config(tmp_path), "--out", out, "--namespace", namespace]
    for more in (["--steps", 3000], ["--steps", 6000, "--resume"]):
        result = run("stack", "hook", *flags, *more)
        assert (result.returncode, result.stderr) == (0, "")
    assert policy_bytes(out) == policy_bytes(unbroken) and metrics(out) == metrics(unbroken)
    assert (out / "config.yaml").read_text() == (unbroken / "config.yaml").read_text()
    assert run("eval", out, "--episodes", 1).returncode == 0


@pytest.mark.parametrize("order", [(2, 3, 1, 0), (0, 1, 3, 2), (1, 2, 0, 3)])
def test_nodes_may_start_in_any_order(tmp_path, namespace, sourced, unbroken, order):
    request = Request(values=SMALL | {"stop": {"steps": 1000}}, out=tmp_path)
    table, processes = node_table(Graph(namespace=namespace), request.to_parameters()), {}
    try:
        for node in (table[index] for index in order):
            process = processes[node.name] = start_node(node, sourced, tmp_path)
            # Each is on the network, and the learner has spoken, before the next one starts.
            wait_until(lambda pid=process.pid: psutil.Process(pid).net_connections("udp"), process)
            if node.name == "learner":
                wait_until((tmp_path / "metrics.jsonl").exists, process)
        assert processes["learner"].wait(DEADLINE) == 0
    finally:
        for process in processes.values():
            process.terminate()
            process.wait(DEADLINE)
    assert metrics(tmp_path) == metrics(unbroken)[:1]


def test_a_running_graph_can_be_watched_stays_on_loopback_and_ends_on_ctrl_c(
    tmp_path, namespace, sourced
):
    with training(tmp_path, namespace) as (stack, nodes):
        heard = listen(sourced, namespace, "gripper", "hook", "box")
        for node in nodes.values():
            assert {socket.laddr.ip for socket in node.net_connections("inet")} == {"127.0.0.1"}
        press_ctrl_c(stack)
        press_ctrl_c(stack)
        status, output = finish(stack)

    assert set(heard["nodes"]) == {*nodes, "listener"} and len(nodes) == 4
    for name, low, high in [("gripper", 1.0, 1.53), ("hook", 0.8, 2.2), ("box", 1.2, 2.2)]:
        pose = heard[f"{name}/pose"]
        assert pose["header"]["frame_id"] == "world" and low < pose["pose"]["position"]["x"] < high
        assert np.linalg.norm(list(pose["pose"]["orientation"].values())) == pytest.approx(1)
    assert heard["tasks"]["goals"]["shape"] == [8, heard["tasks"]["plans"]["shape"][1], 3]

    assert status == 0 and "Interrupted" in output and "Traceback" not in output and gone(nodes)
    saved = storage.load(tmp_path / "run/checkpoint.safetensors").header["round"] * 200
    assert saved == metrics(tmp_path / "run")[-1]["steps"]


def test_the_arena_runs_in_the_graph_which_publishes_plans_and_sub_goals(
    tmp_path, namespace, sourced
):
    with training(tmp_path, namespace, "arena", "--agent", "oracle") as (stack, _):
        heard = listen(sourced, namespace, "agent", "tool")
        press_ctrl_c(stack)
        assert finish(stack)[0] == 0
    graph, plans = (
        np.reshape(heard["progress"][key]["data"], heard["progress"][key]["shape"])
        for key in ("graph", "plans")
    )
    assert graph.argmax(axis=1).tolist() == [0, 0, 1, 0, 0] and plans[2].tolist() == [0, 1, 2]
    assert heard["tasks"]["goals"]["shape"][::2] == [8, 2]
    assert 0 < abs(heard["tool/pose"]["pose"]["position"]["x"]) < 15


def test_each_object_of_a_scene_file_has_its_pose_topic(tmp_path, namespace, sourced):
    with training(tmp_path, namespace, TUTORIAL) as (stack, _):
        heard = listen(sourced, namespace, "puck")
        press_ctrl_c(stack)
        assert finish(stack)[0] == 0
    assert heard["puck/pose"]["pose"]["position"]["x"] == pytest.approx(1.35, abs=1)
    assert list(metrics(tmp_path / "run")[-1]["success"]) == ["reach", "slide"]


@pytest.mark.parametrize("agent", ["default", "cwyc"])
def test_the_arena_is_learned_exactly_as_in_the_embedded_trainer(tmp_path, namespace, agent):
    config = small_config(tmp_path, scene={"episode_steps": 200}, surprise={"updates": 2})
    flags = ["arena", "--agent", agent, "--config", config, "--steps", 8000, "--out"]
    assert run("stack", *flags, tmp_path / "graph", "--namespace", namespace).returncode == 0
    assert run("train", *flags, tmp_path / "embedded").returncode == 0
    assert policy_bytes(tmp_path / "graph") == policy_bytes(tmp_path / "embedded")


def test_a_second_graph_is_refused_and_a_killed_stack_leaves_no_orphans(tmp_path, namespace):
    with training(tmp_path, namespace) as (stack, nodes):
        second = run("stack", "hook", "--out", tmp_path / "second", "--namespace", namespace)
        assert second.returncode == 1 and "give this graph another namespace" in second.stderr
        assert stack.poll() is None
        stack.kill()
        wait_until(lambda: gone(nodes))


def test_the_learners_error_ends_the_graph(tmp_path, namespace, unbroken):
    out = shutil.copytree(unbroken, tmp_path / "run")
    result = run("stack", "hook", "--out", out, "--namespace", namespace)
    assert result.returncode == 1 and result.stderr.count("\n") == 1
    assert "already holds a run" in result.stderr


def test_a_node_started_by_hand_refuses_a_users_profile(tmp_path, namespace, sourced, capfd):
    node = node_table(Graph(namespace=namespace), {})[0]
    process = start_node(node, sourced | {"CYCLONEDDS_URI": "mine.xml"}, tmp_path)
    assert process.wait(DEADLINE) == 1 and "CYCLONEDDS_URI is set" in capfd.readouterr().err


@pytest.mark.slow
def test_the_graph_really_learns_the_hook_scene(tmp_path, namespace):
    flags = ["--out", tmp_path, "--namespace", namespace, "--target", 0.9, "--steps", 600_000]
    with started(COMMAND, "stack", "hook", *flags) as stack:
        assert "Met the target" in stack.communicate(timeout=1200)[0]
    assert min(json.loads(run("eval", tmp_path, "--json").stdout)["success"].values()) >= 0.85
