"""Pairs of a simulator and a policy. Beside the first, more may join and leave at any time.

The first policy hands out its own tasks and weights, and adds the episodes that have come back to
its own. So the learner and the selector see one larger round, and never wait for a guest.
"""

import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any

from curious_msgs import msg

from curious_agent.control.rollout import Rollout
from curious_agent.errors import CuriousError
from curious_agent.goals.rounds import Commands, Episodes, States, Tasks, Weights
from curious_agent.runs.briefing import Briefing
from curious_agent.runs.checks import check
from curious_ros.diagnostics import OK
from curious_ros.exchange import KEPT, MALFORMED, Exchange
from curious_ros.link import LATCHED, Link
from curious_ros.messages import from_message, to_message

ASSIGNMENTS, RETURNS = "pairs/assignment", "pairs/episodes"


def play_round(
    exchange: Exchange,
    run: Briefing,
    rollout: Rollout,
    states: States,
    show: Callable[[States], None] = lambda _: None,
) -> Episodes:
    """From its first `states`. `show` gets those at which an action is chosen."""
    while True:
        action, held = divmod(states.step, run.states_per_action)
        if not held:
            answer = rollout.answer(replace(states, step=action))
        if isinstance(answer, Episodes):
            return answer
        exchange.send(replace(answer, step=states.step))
        if not held:
            show(states)
        states = exchange.receive(States, states.round, states.step + 1)


class Host:
    def __init__(self, link: Link, exchange: Exchange) -> None:
        self._link, self._exchange = link, exchange
        self._assignments = link.node.create_publisher(msg.Assignment, ASSIGNMENTS, LATCHED)
        self._returns: deque[Any] = deque(maxlen=KEPT)
        link.node.create_subscription(msg.Episodes, RETURNS, self._note, KEPT)

    def assign(self, run: Briefing, weights: Weights, tasks: Tasks, first: States) -> None:
        if run.mode == "simulate" and self._assignments.get_subscription_count():
            message = msg.Assignment(run_id=self._exchange.run_id, round=tasks.round)
            message.header.stamp, message.json = self._link.stamp(), run.model_dump_json()
            message.tasks = to_message(tasks.moved(-first.observations))
            message.weights = to_message(weights)
            self._assignments.publish(message)

    def returned(self, run: Briefing) -> list[Episodes]:
        """Since the last call."""
        batches = []
        while self._returns:
            if (message := self._returns.popleft()).run_id == self._exchange.run_id:
                try:
                    check(episodes := from_message(Episodes, message), run)
                    batches.append(episodes)
                except MALFORMED as error:
                    self._link.diagnostics.refuse(f"{RETURNS}: malformed: {error!s:.200}")
        return batches

    def _note(self, message: Any) -> None:
        self._link.diagnostics.count(RETURNS)
        self._returns.append(message)


class Guest:
    """Its namespace lies in the graph's. It plays the newest assignment, and none twice."""

    def __init__(self, link: Link) -> None:
        self._link, node = link, link.node
        self._exchange = Exchange(link, sends=[Commands], receives=[States])
        self._inbox: deque[Any] = deque(maxlen=1)
        graph = node.get_namespace().rpartition("/")[0]
        self._returns = node.create_publisher(msg.Episodes, f"{graph}/{RETURNS}", 1)
        node.create_subscription(msg.Assignment, f"{graph}/{ASSIGNMENTS}", self._note, LATCHED)

    def run(self) -> None:
        print("Waiting for a graph that trains.", flush=True)
        self._run = run = self._next(self._link.wait)[1]
        if run.blueprint.description.get("sensor_shift"):
            raise CuriousError("a scene with a sensor shift counts the steps of one pair alone")
        print(f"Joined the run of {run.blueprint.world}.", flush=True)
        self._link.diagnostics.report(OK, "joined")
        self._exchange.lead(self._brief, self._play_rounds)

    def _brief(self) -> tuple[Briefing, dict[str, Any]]:
        """With a new seed each time, so that no two pairs play the same episodes."""
        config = self._run.config.model_copy(update={"seed": secrets.randbits(63)})
        self._own = self._run.model_copy(update={"config": config, "round": secrets.randbits(30)})
        return self._own, {}

    def _play_rounds(self) -> None:
        for round in count(self._own.round):
            run_id, run, weights, tasks = self._next(self._exchange.wait)
            if (run.blueprint, run.spec, run.worlds) != (
                self._run.blueprint,
                self._run.spec,
                self._run.worlds,
            ):
                raise CuriousError("the graph has gone on to another scene; join it anew")
            self._own.config = run.config.model_copy(update={"seed": self._own.config.seed})
            first = self._exchange.receive(States, round)
            tasks = replace(tasks.moved(first.observations), round=round)
            message = to_message(
                play_round(self._exchange, self._own, self._own.rollout(weights, tasks), first)
            )
            message.header.stamp, message.run_id = self._link.stamp(), run_id
            self._returns.publish(message)
            self._link.diagnostics.count(RETURNS)

    def _next(self, wait: Callable[[Any], object]) -> tuple[str, Briefing, Weights, Tasks]:
        while True:
            wait(lambda: self._inbox)
            message = self._inbox.pop()
            try:
                run = Briefing.model_validate_json(message.json)
                check(weights := from_message(Weights, message.weights), run)
                check(tasks := from_message(Tasks, message.tasks), run)
                return message.run_id, run, weights, tasks
            except MALFORMED as error:
                self._link.diagnostics.refuse(f"{ASSIGNMENTS}: malformed: {error!s:.200}")

    def _note(self, message: Any) -> None:
        self._inbox.append(message)
