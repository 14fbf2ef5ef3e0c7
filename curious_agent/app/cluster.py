"""Joining a Ray cluster, or starting one that keeps to this machine."""

import logging
import os
import secrets
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from curious_agent.errors import CuriousError, needing

LOCAL_VARIABLES = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any system, this binds loopback alone.
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",  # Or the trials would see no GPU.
}
LOCAL_OPTIONS: dict[str, Any] = {"include_dashboard": False, "resources": {"TPU": 0}}
"""Of a TPU, Ray would ask the cloud's metadata service."""


@contextmanager
def confined(**variables: str) -> Iterator[None]:
    """A Ray that is first imported and started inside talks to nothing but loopback.

    Even with no dashboard and no usage reports, Ray runs an API server that asks which cloud it
    is in. It has no setting against that, so that server is not started.
    """
    token = os.environ.get("RAY_AUTH_TOKEN") or secrets.token_hex()  # Against other local users.
    with patch.dict(os.environ, LOCAL_VARIABLES | {"RAY_AUTH_TOKEN": token} | variables):
        with needing("ray"):
            from ray._private.node import Node
        with patch.object(Node, "start_api_server"):
            yield


@contextmanager
def cluster(address: str | None, cores: int | None) -> Iterator[Any]:
    """The module `ray`, connected to `address`, or else to a new local cluster of `cores`."""
    if address and address != "auto":
        _check_address(address)
    # What a killed local worker leaves behind goes with this folder.
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        with needing("ray") if address else confined(TMPDIR=scratch):
            import ray

            local = {"address": "local", "num_cpus": cores, **LOCAL_OPTIONS}
            options: dict[str, Any] = {"address": address} if address else local
            handler = signal.getsignal(signal.SIGTERM)
            try:
                ray.init(**options, logging_level=logging.ERROR, log_to_driver=False)
            except (OSError, ValueError, RuntimeError) as error:
                raise CuriousError(f"cannot start or join Ray: {error!s:.300}") from None
            finally:
                signal.signal(signal.SIGTERM, handler)  # Ray has put in its own.
        try:
            yield ray
        finally:
            ray.shutdown()


def _check_address(address: str) -> None:
    """Ray itself would try for many minutes, deaf to Ctrl-C."""
    host, _, port = address.rpartition(":")
    if "://" in address or not (host and port.isdecimal() and int(port) < 2**16):
        raise CuriousError("give the address as HOST:PORT or auto, on a node of the cluster")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=5).close()
    except OSError as error:
        raise CuriousError(f"no Ray cluster answers at {address}: {error}") from None
