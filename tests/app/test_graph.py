"""What the ROS graph is started with. These need no ROS."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

from curious_agent import CuriousError
from curious_agent.app.graph import Deaths, Graph, node_table
from curious_agent.app.network import loopback_variables
from curious_agent.app.request import Request


def test_the_learners_parameters_carry_the_whole_request():
    values = {"seed": 2, "learner": {"width": 8}, "stop": {"steps": None, "target": 0.5}}
    request = Request(values=values, out=Path("/runs/yes"), resume=True)
    table = {node.name: node for node in node_table(Graph(), request.to_parameters())}
    assert set(table) == {"sim_bridge", "policy", "learner", "task_selector"}
    assert table["learner"].parameters["learner.width"] == 8
    assert Request.from_parameters(**table["learner"].parameters) == request


def test_a_driver_serves_a_trained_run_unless_training_is_asked_for():
    def nodes(**options):
        return {
            n.name: n.parameters for n in node_table(Graph(driver="d", **options), {"run": "r"})
        }

    assert nodes() == {"robot_bridge": {"driver": "d"}, "policy": {"mode": "serve", "run": "r"}}
    assert nodes(mode="train")["learner"] == {"run": "r", "on_robot": True}


@pytest.mark.parametrize(
    ("graph", "parameters", "error"),
    [
        (Graph(driver="d"), {}, "a trained run"),
        (Graph(driver="d", mode="train"), {}, "a trained run"),
        (Graph(mode="serve"), {"run": "r", "seed": 1}, "seed is for training"),
        (Graph(stand_in=True), {}, "needs a driver file"),
    ],
)
def test_a_graph_that_makes_no_sense_is_refused(graph, parameters, error):
    with pytest.raises(CuriousError, match=error):
        node_table(graph, parameters)


def test_a_node_is_respawned_after_a_death_and_not_after_an_ending_or_for_ever():
    deaths = Deaths()
    assert not any(deaths.calls_for_respawn("a", status) for status in (0, 1, -2, -15))
    assert all(deaths.calls_for_respawn("a", status) for status in (-9, -11, 70) * 3)
    with pytest.raises(CuriousError, match="died 10 times"):
        deaths.calls_for_respawn("a", -9)


@pytest.mark.parametrize(
    "variable",
    [
        "RMW_IMPLEMENTATION=rmw_zenoh_cpp",
        "FASTRTPS_DEFAULT_PROFILES_FILE=mine.xml",
        "FASTDDS_DEFAULT_PROFILES_FILE=mine.xml",
        "CYCLONEDDS_URI=<CycloneDDS/>",
        "ROS_DISCOVERY_SERVER=127.0.0.1:11811",
    ],
)
def test_other_middleware_settings_need_the_network_argument(monkeypatch, variable):
    monkeypatch.setenv(*variable.split("="))
    with pytest.raises(CuriousError, match=r"cannot be kept on loopback.*--network"):
        node_table(Graph(), {})
    assert all(n.arguments == ["--network"] for n in node_table(Graph(network=True), {}))


def test_so_does_a_profile_in_the_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "DEFAULT_FASTRTPS_PROFILES.xml").touch()
    with pytest.raises(CuriousError, match="the working directory has"):
        loopback_variables({})


def test_our_own_settings_are_not_taken_for_the_users():
    ours = loopback_variables({"RMW_IMPLEMENTATION": "rmw_cyclonedds_cpp"})
    assert loopback_variables(ours) == ours
    assert Path(ours["CYCLONEDDS_URI"].removeprefix("file://")).is_file()


@pytest.mark.skipif(not hasattr(socket, "SO_BINDTODEVICE"), reason="needs Linux")
def test_wildcard_sockets_are_tied_to_loopback():
    code = """
from socket import *
from curious_agent.app.network import tie_sockets_to_loopback
wildcard, other = socket(AF_INET, SOCK_DGRAM), socket(AF_UNIX)
tie_sockets_to_loopback()
print(wildcard.getsockopt(SOL_SOCKET, SO_BINDTODEVICE, 16), wildcard.getblocking())
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "b'lo\\x00' True\n"


def test_the_table_needs_only_the_standard_library():
    """`ros2 launch` reads it with the system's Python."""
    root = Path(__file__).parents[2]
    subprocess.run(
        [sys.executable, "-S", "-c", "import curious_agent.app.graph"], cwd=root, check=True
    )
