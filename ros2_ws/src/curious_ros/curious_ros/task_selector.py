"""The `task_selector` node: each world's module, goal and sub-goals."""

from itertools import count

from curious_agent.goals.arrays import Arrays
from curious_agent.goals.rounds import Episodes, Progress, States, Tasks
from curious_agent.runs.assembly import make_selector
from curious_agent.runs.briefing import Briefing
from curious_agent.settings import Settings
from curious_ros import parameters
from curious_ros.exchange import Exchange
from curious_ros.link import Link


def serve(link: Link) -> None:
    parameters.read(link.node, Settings)
    exchange = Exchange(link, sends=[Tasks, Progress], receives=[States, Episodes])

    def play(run: Briefing, state: Arrays) -> None:
        selector = make_selector(run, state)
        for round in count(run.round):
            exchange.send(selector.choose(exchange.receive(States, round)))
            exchange.send(selector.observe(exchange.receive(Episodes, round)))

    exchange.follow(play)
