"""A trained policy on the stand-in driver: how well it does, how soon it answers and stops."""

import shutil
from collections import Counter
from pathlib import Path
from typing import Any

import click
import numpy as np

from benchmarks.session import Session, nodes_of, session, trained
from benchmarks.trial import Seeds
from curious_agent.goals.arrays import Floats
from curious_agent.goals.modules import distance
from sim_bridge.placement import Placement
from sim_bridge.scene_file import read_scene

DRIVERS = {"pose": "cartesian-controllers", "twist": "moveit-servo"}
GOALS, STOPS = 20, 10
"""Of each module, and of each cause."""
SERVING_SECONDS, TRAINING_SECONDS = 60, 600
AFTERMATH = 0.4
"""s after the result, when the goal must still be met."""


def transfer(folder: Path, seeds: Seeds) -> None:
    """Goals are drawn as in training, and have an episode's time."""
    from curious_msgs.action import AchieveGoal

    from curious_ros.geometry import listen_to_tf

    scene, run = read_scene("hook-real"), trained(folder, seeds[0])
    placement, things = Placement(scene), scene.layout.things
    for style, driver in DRIVERS.items():
        with session("--driver", driver, "--stand-in", "--run", run) as graph:
            frames, rng = listen_to_tf(graph.link.node), np.random.default_rng(seeds[0])
            for index, (name, module) in enumerate(scene.modules.items()):
                endings: Counter[str] = Counter()
                for _ in range(GOALS):
                    graph.start_afresh()
                    goal = placement.goals(rng, _positions(frames, things)[None])[0][0, index]
                    result = graph.client.result(graph.client.send_goal(name, goal))
                    graph.link.wait(seconds=AFTERMATH)
                    met = distance(_positions(frames, (module.moves,))[0], goal) <= module.tolerance
                    slipped = result.outcome == AchieveGoal.Result.REACHED and not met
                    endings["reached, and lost again" if slipped else result.message[:40]] += 1
                rate = endings["reached"] / GOALS
                click.echo(f"{style}, {name}: {rate:.2f} (target: 0.9) {dict(endings)}")


def latency(folder: Path, seeds: Seeds) -> None:
    with session("--mode", "serve", "--run", trained(folder, seeds[0])) as graph:
        graph.until(graph.client.serving)
        graph.link.wait(seconds=2)
        states, commands = _exchange(graph)
        while len(commands) < 25 * SERVING_SECONDS:
            graph.client.trigger("reset_scene")
            graph.link.wait(seconds=0.2)
            graph.client.result(graph.client.send_goal("box", (-0.1, 0, 0), "scene/box"))
        busy = [each for each in commands if each.actions.data]
    _say_delays("serving", _delays(states, busy), "p99 under 2 ms")


def deadlines(folder: Path, seeds: Seeds) -> None:
    """The first command of an episode has no deadline: the arm stands until it comes."""
    run = shutil.copytree(trained(folder, seeds[0]), folder / "on-robot", dirs_exist_ok=True)
    with session(
        "--driver", DRIVERS["pose"], "--stand-in", "--run", run, "--mode", "train"
    ) as graph:
        (states, commands), stops = _exchange(graph), Counter[str]()
        graph.activate()
        end = graph.link.now() + TRAINING_SECONDS
        while graph.link.wait(lambda: "stopped" in _bridge_says(graph), end - graph.link.now()):
            stops[_bridge_says(graph)[:40]] += 1
            graph.start_afresh()
    delays = _delays(states, [each for each in commands if each.step])
    _say_delays(f"training, with stops {dict(stops)}", delays, "none over 40 ms")


def stops(folder: Path, seeds: Seeds) -> None:
    """From the cause to the stamp of the last command that the driver gets, which is the stop."""
    from geometry_msgs.msg import PoseStamped
    from std_msgs.msg import Bool

    from curious_ros.geometry import seconds

    run = trained(folder, seeds[0])
    with session("--driver", DRIVERS["pose"], "--stand-in", "--run", run) as graph:
        sent = graph.listen(PoseStamped, "cartesian_motion_controller/target_frame")
        estop = graph.link.node.create_publisher(Bool, "estop", 10)
        for cause, target in (("estop", 50), ("policy", 150), ("stand_in", 150)):
            delays = []
            for _ in range(STOPS):
                graph.start_afresh()
                graph.client.send_goal("reach", (1.2, 0.9, 0.7))
                graph.link.wait(seconds=0.3)
                silenced, start = nodes_of(graph.process).get(cause), graph.link.now()
                silenced.suspend() if silenced else estop.publish(Bool(data=True))
                graph.link.wait(seconds=0.4)
                delays.append(1000 * (seconds(sent[-1].header.stamp) - start))
                silenced.resume() if silenced else estop.publish(Bool(data=False))
            click.echo(f"stop after {cause}: at most {max(delays):.0f} ms (target: {target})")


def _positions(frames: Any, things: tuple[str, ...]) -> Floats:
    return np.array([frames.look_up(f"scene/{name}", "scene").pose.translation for name in things])


def _bridge_says(graph: Session) -> str:
    return getattr(graph.client.statuses.get("robot_bridge"), "message", "")


def _exchange(graph: Session) -> tuple[list[Any], list[Any]]:
    from curious_msgs.msg import Commands, States

    return graph.listen(States, "states"), graph.listen(Commands, "commands")


def _delays(states: list[Any], commands: list[Any]) -> Floats:
    """ms from the stamp of a state, as the bridge sends it, to that of the policy's answer."""
    from curious_ros.geometry import seconds

    sent, answered = (
        {(each.run_id, each.round, each.step): seconds(each.header.stamp) for each in messages}
        for messages in (states, commands)
    )
    return np.array([1000 * (answered[key] - sent[key]) for key in answered.keys() & sent.keys()])


def _say_delays(title: str, delays: Floats, target: str) -> None:
    median, p99, worst = np.percentile(delays, [50, 99, 100])
    click.echo(
        f"{title}: {len(delays):,} commands, median {median:.2f} ms, p99 {p99:.2f} ms,"
        f" worst {worst:.1f} ms (target: {target})"
    )
