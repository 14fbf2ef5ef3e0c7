"""What the ROS graph costs when it is paused or watched, and how it takes stops and kills."""

import signal
import time
from contextlib import ExitStack
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import click
import numpy as np
import psutil

from benchmarks.session import PATIENCE, Session, nodes_of, session
from benchmarks.trial import COMMAND, Seeds
from curious_agent.runs.folder import RunFolder, read_policy

CYCLES, KILLS = 100, 50
WATCHED_STEPS = 64_000


def paused(folder: Path, seeds: Seeds) -> None:
    with session("hook", "--out", folder / f"paused-{time.time_ns()}") as graph:
        graph.client.trigger("pause")
        graph.link.wait(seconds=5)
        processes = [graph.process, *nodes_of(graph.process).values()]
        before = sum(sum(each.cpu_times()[:2]) for each in processes)
        graph.link.wait(seconds=20)
        used = sum(sum(each.cpu_times()[:2]) for each in processes) - before
    click.echo(f"paused: {used / 20:.1%} of a core (target: 5%)")


def watching(folder: Path, seeds: Seeds) -> None:
    """With the recorder, and a socket that the viewer takes for a page. Nothing is drawn."""
    seconds = []
    for flags in ([], ["--view", "--record"]):
        out = folder / f"watched-{time.time_ns()}"
        with session("hook", "--steps", WATCHED_STEPS, "--out", out, *flags, cwd=folder) as graph:
            if flags:
                graph.client.skills()
                (port,) = nodes_of(graph.process)["viewer"].net_connections("tcp")
                click.echo(f"  the view sent {_watch(port.laddr[1])} messages")
            graph.process.wait()
        first, *_, last = RunFolder(out).read_metrics()
        seconds.append(last["seconds"] - first["seconds"])
    click.echo(f"watching: {seconds[1] / seconds[0] - 1:+.0%} on {seconds[0]:.0f} s (target: 10%)")


def pairs(folder: Path, seeds: Seeds) -> None:
    """More and more pairs join a run, on a loopback that should carry nothing else.

    The learner is saturated by as many as play a step in the CPU time that it takes to learn one.
    """
    out = folder / f"pairs-{time.time_ns()}"
    often = ["--set", "evaluation.every=1", "--set", "evaluation.episodes=1"]
    with session("hook", "--out", out, "--steps", 1e9, *often) as graph, ExitStack() as guests:
        graph.client.skills()
        nodes, namespace = nodes_of(graph.process), graph.link.node.get_namespace()

        def counters() -> Any:
            """Steps, seconds, bytes, and the CPU seconds of the learner and of the first pair."""
            count = len(RunFolder(out).read_metrics())
            graph.until(lambda: time.sleep(0.02) or len(RunFolder(out).read_metrics()) > count)  # type: ignore[func-returns-value]
            row, sent = RunFolder(out).read_metrics()[-1], psutil.net_io_counters(True)["lo"][0]
            used = {name: sum(node.cpu_times()[:2]) for name, node in nodes.items()}
            played = len(RunFolder(out).read_metrics()), used["sim_bridge"] + used["policy"]
            return np.array([row["steps"], row["seconds"], sent, used["learner"], *played])

        for count in (1, 2, 3):
            before = counters()
            graph.link.wait(seconds=30)
            steps, seconds, sent, learning, rounds, playing = counters() - before
            first_steps = rounds * RunFolder(out).read_metrics()[0]["steps"]
            click.echo(
                f"{count} pairs: {steps / seconds:,.0f} steps/s, {steps / first_steps:.1f} times"
                f" the first pair's; {sent / steps:,.0f} bytes a step; the learner is saturated by"
                f" {playing / first_steps / (learning / steps):.2f} pairs"
            )
            join = [str(COMMAND), "stack", "--mode", "join", "--namespace", namespace]
            guests.callback(guests.enter_context(psutil.Popen(join, stdout=DEVNULL)).terminate)
            graph.link.wait(seconds=10)


def cycles(folder: Path, seeds: Seeds) -> None:
    """One run is started, and stopped by either signal at a random moment, again and again."""
    rng, out, slowest = np.random.default_rng(seeds[0]), folder / f"cycled-{time.time_ns()}", 0.0
    for _ in range(CYCLES):
        with session("hook", "--out", out, "--resume", "--steps", 1e9) as graph:
            graph.until(lambda: len(graph.process.children()) == 4)
            time.sleep(rng.uniform(0, 10))
            slowest = max(slowest, _stop(graph, rng.choice([signal.SIGINT, signal.SIGTERM])))
    click.echo(f"{CYCLES} cycles: the slowest stop took {slowest:.1f} s (target: 5)")
    click.echo(f"  the run is whole, at {read_policy(out)[2]:,} steps")


def kills(folder: Path, seeds: Seeds) -> None:
    rng, out = np.random.default_rng(seeds[0]), folder / f"killed-{time.time_ns()}"
    with session("hook", "--out", out, "--steps", 1e9, "--set", "checkpoint_seconds=1") as graph:
        for _ in range(KILLS):
            graph.until(lambda: len(nodes_of(graph.process)) == 4)
            time.sleep(rng.uniform(0, 8))
            nodes_of(graph.process)[rng.choice(sorted(nodes_of(graph.process)))].kill()
        steps = read_policy(out)[2]
        graph.until(lambda: time.sleep(1) or read_policy(out)[2] > steps + 5000)  # type: ignore[func-returns-value]
        _stop(graph, signal.SIGTERM)
    header, _ = RunFolder(out).read_checkpoint()
    click.echo(f"{KILLS} kills: it went on, and the run is whole, at {header['steps']:,} steps")


def _watch(port: int) -> int:
    """Until the viewer ends. Returns how many messages came."""
    import msgspec
    import viser
    from websockets.sync.client import connect

    page: dict[str, Any] = {"origin": f"http://127.0.0.1:{port}", "proxy": None, "max_size": None}
    page["subprotocols"] = [f"viser-v{viser.__version__}"]
    camera = {"wxyz": (1, 0, 0, 0), "position": (2, 0, 1), "look_at": (0, 0, 0), "fov": 1}
    camera |= {
        "up_direction": (0, 0, 1),
        "near": 0.1,
        "far": 9,
        "image_height": 9,
        "image_width": 9,
    }
    with connect(f"ws://127.0.0.1:{port}", **page) as socket:
        socket.send(msgspec.msgpack.encode({"type": "ViewerCameraMessage", **camera}))
        return sum(1 for _ in socket)


def _stop(graph: Session, number: int) -> float:
    """Returns the seconds that it took."""
    children, start = graph.process.children(recursive=True), time.monotonic()
    graph.process.send_signal(int(number))
    status, orphans = graph.process.wait(PATIENCE), psutil.wait_procs(children, timeout=0)[1]
    if status or orphans:
        raise click.ClickException(f"the graph ended with {status}, and left {orphans}")
    return time.monotonic() - start
