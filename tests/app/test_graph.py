"""What the ROS graph is started with. These need no ROS."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

from curious_agent import CuriousError
from curious_agent.app.graph import node_table
from curious_agent.app.network import loopback_variables
from curious_agent.app.request import Request


def test_the_learners_parameters_carry_the_whole_request():
    values = {"seed": 2, "learner": {"width": 8}, "stop": {"steps": None, "target": 0.5}}
    request = Request(values=values, out=Path("/runs/yes"), resume=True)
    table = {node.name: node for node in node_table(request.to_parameters(), "a/b", network=False)}
    assert set(table) == {"sim_bridge", "policy", "learner", "task_selector"}
    assert table["learner"].parameters["learner.width"] == 8
    assert Request.from_parameters(**table["learner"].parameters) == request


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
        node_table({}, "", network=False)
    assert all(n.arguments == ["--network"] for n in node_table({}, "", True))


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
