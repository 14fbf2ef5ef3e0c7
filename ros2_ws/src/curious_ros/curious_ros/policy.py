"""The `policy` node: M-UVFA inference, in practice or for the goals that users send."""

from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, Literal

from curious_msgs.msg import Skills
from pydantic import Field
from visualization_msgs.msg import MarkerArray

from curious_agent.control.rollout import Rollout
from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Arrays
from curious_agent.goals.rounds import Commands, Episodes, States, Tasks, Weights, route
from curious_agent.runs.briefing import Briefing
from curious_agent.runs.config import kind_of
from curious_agent.settings import Settings
from curious_ros import markers, parameters
from curious_ros.exchange import Exchange
from curious_ros.link import LATCHED, Link
from curious_ros.pairs import Guest, Host, play_round

SHOW_PERIOD = 0.1
"""s of wall time."""


class Options(Settings):
    mode: Literal["train", "serve", "join"] = "train"
    """Practise for the learner; pursue the goals that are sent; or practise as a further pair."""
    run: Path | None = None
    """To serve: the folder of a trained run."""
    world: str | None = None
    """To serve: the scene that the run must be of."""
    seconds: float | None = Field(default=None, gt=0)
    """To serve: end after this much wall time."""


def serve(link: Link) -> None:
    options = parameters.read(link.node, Options)
    if options.mode == "train":
        return Practice(link).run()
    if options.mode == "join":
        return Guest(link).run()
    if not options.run:
        raise CuriousError("to serve, name the folder of a trained run")
    from curious_ros.serving import Server  # It needs torch, to read the learned graph.

    return Server(link, options.run.expanduser(), options.world).run(options.seconds)


class Practice:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._exchange = Exchange(link, [Commands, Episodes], receives=[States, Tasks, Weights])
        self._host = Host(link, self._exchange)
        self._markers = link.node.create_publisher(MarkerArray, "markers", LATCHED)
        self._competence: dict[str, float] = {}
        self._shown_at = 0.0
        link.node.create_subscription(Skills, "skills", self._note_skills, LATCHED)

    def run(self) -> None:
        self._exchange.follow(self._play)

    def _play(self, run: Briefing, _: Arrays) -> None:
        exchange = self._exchange
        for round in count(run.round):
            weights, tasks = exchange.receive(Weights, round), exchange.receive(Tasks, round)
            first, rollout = exchange.receive(States, round), run.rollout(weights, tasks)
            self._host.assign(run, weights, tasks, first)
            show = partial(self._show, run, tasks, rollout)
            episodes = play_round(exchange, run, rollout, first, show)
            exchange.send(episodes.joined(self._host.returned(run)))

    def _show(self, run: Briefing, tasks: Tasks, rollout: Rollout, states: States) -> None:
        if abs(self._link.now() - self._shown_at) < SHOW_PERIOD:
            return
        self._shown_at = self._link.now()
        if kind_of(run.blueprint.world) == "arm" and self._markers.get_subscription_count():
            aims, plan = rollout.sub_goals(states), route(tasks.plans[0])
            focus = markers.Focus(plan, states.goals[0, plan[-1]], aims.modules[0], aims.goals[0])
            self._markers.publish(markers.pursuit(run.spec, focus, self._competence))

    def _note_skills(self, message: Any) -> None:
        self._competence = {skill.name: skill.competence for skill in message.skills}
