"""Killed nodes and bad messages change nothing of what is learned."""

import pytest

pytest.importorskip("curious_ros", reason="the workspace is not sourced, as `make test` does")

import copy

import numpy as np
from curious_msgs.msg import Commands, Weights

from benchmarks.session import nodes_of
from curious_agent.goals import rounds
from curious_ros.exchange import QOS
from curious_ros.messages import from_message, to_message
from tests.processes import finish, metrics, policy_bytes, small_config, wait_until
from tests.ros.stacks import gone, stack


def flags(tmp_path):
    config = small_config(tmp_path, checkpoint_seconds=0)
    return "hook", "--config", config, "--steps", 6000


def test_each_node_is_respawned_and_the_same_policy_comes_out(
    sourced, tmp_path, namespace, unbroken
):
    def rows():
        return [row for folder in tmp_path.glob("runs/*") for row in metrics(folder)]

    with stack(namespace, *flags(tmp_path), cwd=tmp_path) as process:
        for done, name in enumerate(["sim_bridge", "policy", "learner", "task_selector"], start=1):
            wait_until(lambda done=done: len(rows()) >= done, process, interval=0.005)
            (nodes := nodes_of(process))[name].kill()
        status, output = finish(process)
    assert status == 0 and output.count("respawning") == 4 and "Traceback" not in output
    (folder,) = tmp_path.glob("runs/*")
    assert policy_bytes(folder) == policy_bytes(unbroken) and metrics(folder) == metrics(unbroken)
    assert gone(nodes)


def test_bad_messages_are_refused_with_a_diagnostic(user, tmp_path, namespace, unbroken):
    weights, commands = user.listen(Weights, "weights", QOS), user.listen(Commands, "commands", QOS)

    def next_weights(change):
        arrays = from_message(rounds.Weights, weights[-1]).arrays
        message = to_message(rounds.Weights(weights[-1].round + 1, change(arrays)))
        message.run_id = weights[-1].run_id
        return message

    with stack(namespace, *flags(tmp_path), "--out", tmp_path / "run") as process:
        user.until(lambda: weights and weights[-1].round > 3)
        user.trigger("pause")
        to_policy, to_world = (
            user.publisher(Weights, "weights", QOS),
            user.publisher(Commands, "commands", QOS),
        )
        user.idle(2)
        torn, stranger = copy.deepcopy(commands[-1]), copy.deepcopy(weights[-1])
        torn.round, torn.step, torn.actions.shape = torn.round + 1, 0, [7, 7]
        stranger.run_id = "another"
        for node, publisher, message, reason in [
            ("sim_bridge", to_world, commands[-1], "commands: late or repeated"),
            ("sim_bridge", to_world, torn, "commands: malformed"),
            (
                "policy",
                to_policy,
                next_weights(lambda a: {k: v * np.nan for k, v in a.items()}),
                "not finite",
            ),
            (
                "policy",
                to_policy,
                next_weights(lambda a: {k: v[:1] for k, v in a.items()}),
                "another scene or network",
            ),
            ("policy", to_policy, stranger, "another run"),
        ]:
            publisher.publish(message)
            user.says(node, reason)
        user.trigger("resume")
        assert finish(process)[0] == 0
    assert policy_bytes(tmp_path / "run") == policy_bytes(unbroken)
