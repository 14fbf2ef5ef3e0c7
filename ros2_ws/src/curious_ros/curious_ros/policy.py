"""The `policy` node: M-UVFA inference."""

from itertools import count

from curious_agent.goals.rounds import Commands, Episodes, States, Tasks, Weights
from curious_ros.link import Briefing, Link


def serve(link: Link) -> None:
    link.connect(sends=[Commands, Episodes], receives=[Briefing, States, Tasks, Weights])
    run, _ = link.join()
    for round in count(run.round):
        rollout = run.rollout(link.receive(Weights, round=round), link.receive(Tasks, round=round))
        for step in range(run.spec.episode_steps + 1):
            link.send(rollout.answer(link.receive(States, round=round, step=step)))
