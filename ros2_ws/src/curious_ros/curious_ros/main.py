"""How every node starts and ends."""

import atexit
import gc
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from importlib import import_module

from curious_agent.app import network
from curious_agent.app.graph import CRASHED
from curious_agent.app.signals import STOP_SIGNALS
from curious_agent.errors import CuriousError


def main(name: str) -> None:
    """Run the `serve` of this package's module `name`, until it returns or a stop signal comes."""
    _on_stop_signals(_leave_at_once)  # Imports take seconds, and nothing is open yet.
    atexit.register(gc.freeze)  # Sweeping up all of torch would hold up the exit.
    try:
        _run(name)
    except CuriousError as error:
        sys.exit(f"Error: {error}")
    except Exception:
        traceback.print_exc()
        sys.exit(CRASHED)


def _on_stop_signals(react: Callable[[int], object]) -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, lambda caught, _: react(caught))


def _leave_at_once(number: int) -> None:
    """But leave no orphan: importing glfw runs a brief child process."""
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        os._exit(0)
    threading.Timer(0.05, os.kill, (os.getpid(), number)).start()


def _run(name: str) -> None:
    confined = network.NETWORK_FLAG not in sys.argv
    if confined:
        os.environ.update(network.loopback_variables(os.environ))

    # Imported only now, because loading the middleware may already read its settings.
    import rclpy
    from rclpy.node import Node
    from threadpoolctl import threadpool_limits

    from curious_ros.link import Link

    try:
        module = import_module(f"curious_ros.{name}")
    except ModuleNotFoundError as error:
        raise CuriousError(
            f"the node {name} needs {error.name}; run `make ros` in the repository"
        ) from None
    if confined:
        network.check_middleware(rclpy.get_rmw_implementation_identifier())
    signals: list[int] = []
    _on_stop_signals(signals.append)
    rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    try:
        link = Link(getattr(module, "NAME", name), signals, getattr(module, "NODE", Node))
        with link, threadpool_limits(1):
            if confined:
                network.tie_sockets_to_loopback()
            module.serve(link)
    finally:
        rclpy.shutdown()
