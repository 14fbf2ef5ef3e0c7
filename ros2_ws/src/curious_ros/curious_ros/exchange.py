"""The values that the nodes of a run tell each other, and how they start afresh together.

One node leads: it briefs the others under a new run id whenever one says hello. All that they need
is in the briefing, so a node that has been respawned joins just as it did at first.
"""

import uuid
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any, TypeVar

from curious_msgs.msg import Hello
from rclpy.qos import DurabilityPolicy, QoSProfile
from safetensors import SafetensorError

from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Arrays
from curious_agent.runs import briefing
from curious_agent.runs.checks import check
from curious_ros.diagnostics import OK, WARN
from curious_ros.link import LATCHED, Link
from curious_ros.messages import from_message, message_type, to_message

T = TypeVar("T")
Place = tuple[int, int]
"""A message's round and step."""
QOS = QoSProfile(depth=8, durability=DurabilityPolicy.TRANSIENT_LOCAL)
"""Reliable, and kept for late joiners, so that the nodes may start in any order."""
KEPT = 64
"""Messages of a topic that have not been asked for yet. The oldest make way."""
OVERDUE = 5.0
"""s of waiting for a message, after which the node warns."""
STRANGE = 2.0
"""s. A message whose briefing has not come by then is from another run."""
MALFORMED = (CuriousError, ValueError, SafetensorError)


@dataclass(frozen=True)
class Briefing:
    """The message of that name."""

    json: str
    selector_state: Arrays


class _Restart(Exception):
    """There is, or is to be, a new briefing."""


class Exchange:
    """The topic of each kind of value is its class's name in lower case."""

    def __init__(self, link: Link, sends: list[type], receives: list[type]) -> None:
        self._link, node = link, link.node
        self._publishers = {
            kind: node.create_publisher(message_type(kind), _topic(kind), QOS) for kind in sends
        }
        for kind in receives:
            node.create_subscription(
                message_type(kind), _topic(kind), partial(self._hear, kind), QOS
            )
        self._inbox: dict[type, deque[Any]] = defaultdict(lambda: deque(maxlen=KEPT))
        self._strangers: deque[tuple[float, type, Any]] = deque(maxlen=KEPT)
        self._taken: dict[type, Place] = {}
        self._run_ids, self._joined = [""], inf
        self.superseded = False
        """The next wait ends the play, and it begins again with a new briefing."""
        link.every(STRANGE / 4, self._turn_strangers_away)

    @property
    def run_id(self) -> str:
        return self._run_ids[-1]

    def lead(
        self, brief: Callable[[], tuple[briefing.Briefing, Arrays]], play: Callable[[], None]
    ) -> None:
        """Brief the others with the run and the selector's state, and `play` until it returns."""
        publisher = self._link.node.create_publisher(message_type(Briefing), "briefing", LATCHED)
        self._publishers[Briefing] = publisher
        self._link.node.create_subscription(Hello, "hello", self._greet, QOS)
        while True:
            run, state = brief()
            self._begin(uuid.uuid4().hex, run)
            self.send(Briefing(run.model_dump_json(), state))
            with suppress(_Restart):
                return play()

    def follow(self, play: Callable[[briefing.Briefing, Arrays], None]) -> None:
        """`play` each briefing until there is a newer one. If it returns, ask for that."""
        node = self._link.node
        node.create_subscription(message_type(Briefing), "briefing", self._note_briefing, LATCHED)
        hello = node.create_publisher(Hello, "hello", LATCHED)
        while True:
            if not self.superseded:
                message = Hello(node=node.get_name())
                message.header.stamp = self._link.stamp()
                hello.publish(message)
                self._wait(lambda: self.superseded, "briefing")
            run_id, run, state = self._briefed
            self._begin(run_id, run)
            with suppress(_Restart):
                play(run, state)

    def send(self, value: object) -> None:
        message = to_message(value)
        message.header.stamp, message.run_id = self._link.stamp(), self._run_ids[-1]
        self._publishers[type(value)].publish(message)
        self._link.diagnostics.count(_topic(type(value)))

    def receive(self, kind: type[T], round: int, step: int = 0) -> T:
        """Wait for the value of this round and step. Any that come before it are dropped."""
        place = round, step
        while True:
            self.wait(
                lambda: any(_place(each) == place for each in self._inbox[kind]), _topic(kind)
            )
            if value := self.newest(kind, place, place):
                return value

    def newest(self, kind: type[T], first: Place = (0, 0), last: Place = (2**32, 0)) -> T | None:
        """The newest sound value from `first` to `last` that has come, if any. It does not wait."""
        inbox = self._inbox[kind]
        fitting = [each for each in inbox if first <= _place(each) <= last]
        for message in sorted(fitting, key=_place, reverse=True):
            try:
                check(value := from_message(kind, message), self._run)
            except MALFORMED as error:
                self._refuse(kind, f"malformed: {error}")
                self._keep(kind, lambda each: each is not message)  # noqa: B023
                continue
            place = self._taken[kind] = _place(message)
            if sum(_place(each) == place for each in inbox) > 1:
                self._refuse(kind, "repeated")
            self._keep(kind, lambda each: _place(each) > self._taken[kind])
            return value
        return None

    def has(self, kind: type) -> bool:
        return bool(self._inbox[kind])

    def refuse_before(self, kind: type, place: Place) -> None:
        """From now on, these are late."""
        self._taken[kind] = max(self._taken.get(kind, (-1, 0)), (place[0], place[1] - 1))

    def wait(self, ready: Callable[[], object], what: str | None = None) -> None:
        """Like the link's, unless a new briefing ends the play. With `what`, a long wait warns."""
        self._wait(lambda: self.superseded or ready(), what)
        self.check_briefing()

    def check_briefing(self) -> None:
        if self.superseded:
            raise _Restart

    def _wait(self, ready: Callable[[], object], what: str | None) -> None:
        diagnostics = self._link.diagnostics
        if not self._link.wait(ready, OVERDUE):
            state = diagnostics.state
            if warning := (WARN, f"waiting for {what}") if what and state[0] == OK else None:
                diagnostics.report(*warning)
            self._link.wait(ready)
            if diagnostics.state == warning:
                diagnostics.report(*state)

    def _begin(self, run_id: str, run: briefing.Briefing) -> None:
        self._run, self._joined, self.superseded = run, self._link.now(), False
        self._run_ids.append(run_id)
        self._inbox.clear()
        self._taken.clear()
        for _, kind, message in self._strangers:  # They have overtaken the briefing.
            if message.run_id == run_id:
                self._inbox[kind].append(message)

    def _hear(self, kind: type, message: Any) -> None:
        self._link.diagnostics.count(_topic(kind))
        if message.run_id != self._run_ids[-1] or not message.run_id:
            self._strangers.append((self._link.now(), kind, message))
        elif _place(message) <= self._taken.get(kind, (-1, 0)):
            self._refuse(kind, "late or repeated")
        else:
            self._inbox[kind].append(message)

    def _turn_strangers_away(self) -> None:
        """What was under way when the briefing changed is no fault."""
        strangers, now = self._strangers, self._link.now()
        while strangers and now - strangers[0][0] > STRANGE and not self.superseded:
            heard, kind, message = strangers.popleft()
            if heard > self._joined + STRANGE and message.run_id not in self._run_ids[1:]:
                self._refuse(kind, "they belong to another run or scene")

    def _greet(self, _: Any) -> None:
        self.superseded = True

    def _note_briefing(self, message: Any) -> None:
        try:
            if message.run_id in self._run_ids:
                raise CuriousError("repeated")
            value = from_message(Briefing, message)
            run = briefing.Briefing.model_validate_json(value.json)
        except MALFORMED as error:
            self._refuse(Briefing, str(error).splitlines()[0])
        else:
            self._briefed, self.superseded = (message.run_id, run, value.selector_state), True

    def _keep(self, kind: type, wanted: Callable[[Any], bool]) -> None:
        self._inbox[kind] = deque(filter(wanted, self._inbox[kind]), maxlen=KEPT)

    def _refuse(self, kind: type, reason: str) -> None:
        self._link.diagnostics.refuse(f"{_topic(kind)}: {reason:.200}")


def _topic(kind: type) -> str:
    return kind.__name__.lower()


def _place(message: Any) -> Place:
    return message.round, getattr(message, "step", 0)
