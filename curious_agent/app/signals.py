"""Ctrl-C and SIGTERM, held back until it is safe to stop."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def noting_stop_signals() -> Iterator[list[int]]:
    """Inside, a stop signal only adds itself to the list. One that is ignored stays so.

    Only the main thread gets signals.
    """
    received: list[int] = []
    numbers = STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ()
    earlier = {
        number: signal.signal(number, lambda caught, _: received.append(caught))
        for number in numbers
        if signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield received
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


@contextmanager
def deferring_stop_signals() -> Iterator[list[int]]:
    """The same, and a signal takes its usual effect when the block ends."""
    with noting_stop_signals() as received:
        yield received
    if received:
        signal.raise_signal(received[0])
