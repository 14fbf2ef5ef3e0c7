"""How every node starts and ends."""

import os
import sys
from importlib import import_module

from curious_agent.app import network
from curious_agent.app.signals import noting_stop_signals
from curious_agent.errors import CuriousError


def main(name: str) -> None:
    """Run the `serve` of this package's module `name`, until it returns or a stop signal comes."""
    with noting_stop_signals() as signals:
        try:
            _run(name, signals)
        except CuriousError as error:
            sys.exit(f"Error: {error}")


def _run(name: str, signals: list[int]) -> None:
    confined = network.NETWORK_FLAG not in sys.argv
    if confined:
        os.environ.update(network.loopback_variables(os.environ))

    # Imported only now, because loading the middleware may already read its settings.
    import rclpy
    from threadpoolctl import threadpool_limits

    from curious_ros.link import Link

    serve = import_module(f"curious_ros.{name}").serve
    if confined:
        network.check_middleware(rclpy.get_rmw_implementation_identifier())
    rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    try:
        with Link(name, signals) as link, threadpool_limits(1):
            if confined:
                network.tie_sockets_to_loopback()
            serve(link)
    finally:
        rclpy.shutdown()
