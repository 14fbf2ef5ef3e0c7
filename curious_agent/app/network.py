"""Keeping the ROS graph on this machine. ROS's own LOCALHOST range still binds every interface."""

import contextlib
import os
import socket
from collections.abc import Mapping
from pathlib import Path

from curious_agent.errors import CuriousError

NETWORK_FLAG = "--network"
"""The argument that lets a node leave loopback."""
MIDDLEWARES = ("rmw_fastrtps_cpp", "rmw_fastrtps_dynamic_cpp", "rmw_cyclonedds_cpp")
"""Those that we can confine."""
FOLDER = Path(__file__).resolve().parent
PROFILES = {
    "FASTRTPS_DEFAULT_PROFILES_FILE": str(FOLDER / "fastdds_loopback.xml"),
    "CYCLONEDDS_URI": f"file://{FOLDER / 'cyclonedds_loopback.xml'}",
}
OWN_SETTINGS = (
    *PROFILES,
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "FASTDDS_BUILTIN_TRANSPORTS",
    "FASTDDS_ENVIRONMENT_FILE",
    "ROS_DISCOVERY_SERVER",
    "ROS_STATIC_PEERS",
)
"""Variables by which users set up DDS themselves."""
LOCAL_PROFILE = Path("DEFAULT_FASTRTPS_PROFILES.xml")
"""Fast DDS reads it from the working directory."""


def loopback_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """What to add to `environment` before DDS starts. Refuses to override a user's own set-up."""
    check_middleware(environment.get("RMW_IMPLEMENTATION") or MIDDLEWARES[0])
    for name in OWN_SETTINGS:
        if environment.get(name) not in (None, "", PROFILES.get(name)):
            raise _refusal(f"{name} is set")
    if LOCAL_PROFILE.exists():
        raise _refusal(f"the working directory has a {LOCAL_PROFILE}")
    # Any other range makes ROS add transports of its own.
    return PROFILES | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT", "ROS_LOCALHOST_ONLY": ""}


def check_middleware(name: str) -> None:
    if name not in MIDDLEWARES:
        raise _refusal(f"the middleware is {name}")


def tie_sockets_to_loopback() -> None:
    """Make this process's wildcard UDP sockets deaf to every other interface.

    Cyclone DDS 0.10 listens on 0.0.0.0, whichever interface its profile names.
    """
    for link in Path("/proc/self/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):  # The descriptor of this very listing.
            if link.is_socket():
                with socket.socket(fileno=os.dup(int(link.name))) as duplicate:
                    udp = duplicate.family == socket.AF_INET and duplicate.type == socket.SOCK_DGRAM
                    if udp and duplicate.getsockname()[0] == "0.0.0.0":
                        duplicate.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")


def _refusal(cause: str) -> CuriousError:
    return CuriousError(
        f"{cause}, so the graph cannot be kept on loopback. Undo that, or accept that it may be"
        " reached from the network: --network for `stack`, network:=true for `ros2 launch`"
    )
