import signal

from curious_agent.app.signals import noting_stop_signals


def test_an_ignored_signal_stays_ignored_and_does_not_hide_another():
    earlier = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        with noting_stop_signals() as received:
            signal.raise_signal(signal.SIGINT)
            signal.raise_signal(signal.SIGTERM)
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert received == [signal.SIGTERM]
