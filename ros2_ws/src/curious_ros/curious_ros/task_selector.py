"""The `task_selector` node: each world's module, goal and sub-goals."""

from itertools import count

from curious_agent.goals.rounds import Episodes, Progress, States, Tasks
from curious_agent.runs.assembly import make_selector
from curious_ros.link import Briefing, Link


def serve(link: Link) -> None:
    link.connect(sends=[Tasks, Progress], receives=[Briefing, States, Episodes])
    run, state = link.join()
    selector = make_selector(run, state)
    for round in count(run.round):
        link.send(selector.choose(link.receive(States, round=round, step=0)))
        link.send(selector.observe(link.receive(Episodes, round=round)))
