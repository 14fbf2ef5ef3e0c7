"""The `policy` node in serve mode: the `achieve_goal` action, on a trained run."""

import gc
import math
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from curious_msgs.action import AchieveGoal
from curious_msgs.msg import Skills
from curious_msgs.srv import ListSkills
from geometry_msgs.msg import PointStamped
from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from curious_agent.app.repertoire import Repertoire
from curious_agent.control.errand import Errand
from curious_agent.errors import CuriousError
from curious_agent.goals.layout import CONTROL_PERIOD, SCENE_FRAME
from curious_agent.goals.rounds import Commands, States, route
from curious_ros import geometry, markers
from curious_ros.diagnostics import OK
from curious_ros.exchange import Exchange
from curious_ros.link import LATCHED, Link
from curious_ros.skills import skills_message

Result = AchieveGoal.Result
SILENCE = 1.0
"""s without a state, after which the world counts as gone."""
LONGEST_TIMEOUT = 3600
"""s."""
SHOW_EVERY = 2
"""Steps."""


@dataclass
class Call:
    """A goal that is being pursued."""

    handle: Any
    errand: Errand
    steps: float
    """At most."""
    result: Any


class Server:
    def __init__(self, link: Link, run: Path, world: str | None) -> None:
        self._link, self._repertoire, node = link, Repertoire(run), link.node
        self._spec = self._repertoire.briefing.spec
        trained_on = self._repertoire.briefing.config.world
        if world and Path(world).stem != Path(trained_on).stem:
            raise CuriousError(f"the run {run} was trained on {trained_on}, and not on {world}")
        self._exchange = Exchange(link, sends=[Commands], receives=[States])
        self._frames = geometry.listen_to_tf(node)
        self._states: States | None = None
        self._heard = -math.inf
        self._call: Call | None = None
        self._markers = node.create_publisher(MarkerArray, "markers", LATCHED)
        node.create_publisher(Skills, "skills", LATCHED).publish(self._skills())
        node.create_service(ListSkills, "list_skills", self._list_skills)
        ActionServer(
            node,
            AchieveGoal,
            "achieve_goal",
            self._execute,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )
        link.every(SILENCE / 4, self._check_world)
        self._show()
        gc.freeze()  # A collection that went through all of torch would miss a deadline.

    def run(self, seconds: float | None) -> None:
        self._end_at = time.monotonic() + (seconds or math.inf)
        self._exchange.lead(lambda: (self._repertoire.briefing, {}), self._play)

    def _play(self) -> None:
        exchange = self._exchange
        self._lose_world()
        while time.monotonic() < self._end_at:
            exchange.wait(lambda: exchange.has(States) or time.monotonic() > self._end_at, "states")
            if states := exchange.newest(States):
                self._answer(states)

    def _answer(self, states: States) -> None:
        if states.failed[0] or not self._states or states.round != self._states.round:
            self._end(Result.INTERRUPTED, "the arm was stopped, or the scene was reset")
        if self._call and self._call.handle.is_cancel_requested:
            self._end(Result.CANCELLED, "cancelled")
        call, standing_still = self._call, np.empty((0, self._spec.action_size))
        actions = call.errand.step(states.observations) if call else standing_still
        self._exchange.send(Commands(states.round, states.step, actions))
        self._states, self._heard = states, time.monotonic()
        if call and call.errand.reached:
            self._end(Result.REACHED, "reached")
        elif call and call.errand.steps >= call.steps:
            self._end(Result.TIMED_OUT, f"not reached in {call.steps * CONTROL_PERIOD:.1f} s")
        elif call and call.errand.steps % SHOW_EVERY == 1:
            call.handle.publish_feedback(self._feedback(call.errand))
            self._show()

    async def _execute(self, handle: Any) -> Any:
        try:
            errand = self._errand(handle.request)
        except CuriousError as error:
            handle.abort()
            return Result(outcome=Result.REJECTED, message=str(error), distance=math.nan)
        self._end(Result.PRE_EMPTED, "a new goal came")
        episode = self._spec.episode_steps * self._spec.hold
        call = self._call = Call(
            handle, errand, handle.request.timeout / CONTROL_PERIOD or episode, Future()
        )
        self._link.diagnostics.report(OK, f"pursuing {handle.request.module}")
        return await call.result

    def _errand(self, request: Any) -> Errand:
        self._spec.index(request.module)
        if not 0 <= request.timeout <= LONGEST_TIMEOUT:
            raise CuriousError(f"the timeout must be from 0 to {LONGEST_TIMEOUT} s")
        frame = request.goal.header.frame_id
        pose, stamp = self._frames.look_up(frame, SCENE_FRAME)
        if self._link.now() - stamp > SILENCE:
            raise CuriousError(f"the frame {frame!r} has not been heard of for over {SILENCE} s")
        if not self._states or self._states.failed[0]:
            raise CuriousError("the arm is not active" if self._states else "no states are coming")
        goal = pose.apply(geometry.xyz(request.goal.point))
        return self._repertoire.errand(request.module, goal, self._states.observations[0])

    def _end(self, outcome: int, message: str) -> None:
        call, self._call = self._call, None
        if call:
            endings = {Result.REACHED: call.handle.succeed, Result.CANCELLED: call.handle.canceled}
            endings.get(outcome, call.handle.abort)()
            left = call.errand.distance
            call.result.set_result(Result(outcome=outcome, message=message, distance=left))
            self._link.diagnostics.report(OK, "running")
            self._show()

    def _check_world(self) -> None:
        if time.monotonic() - self._heard > SILENCE:
            self._lose_world()

    def _lose_world(self) -> None:
        self._states = None
        self._end(Result.INTERRUPTED, "the states stopped coming")

    def _feedback(self, errand: Errand) -> Any:
        names, header = self._spec.names, Header(stamp=self._link.stamp(), frame_id=SCENE_FRAME)
        return AchieveGoal.Feedback(
            plan=[names[module] for module in route(errand.plan)],
            module=names[errand.aims.modules[0]],
            sub_goal=PointStamped(header=header, point=geometry.point(errand.aims.goals[0])),
            sub_goal_distance=errand.sub_goal_distance,
            distance=errand.distance,
        )

    def _show(self) -> None:
        focus = None
        if self._call:
            errand, aims = self._call.errand, self._call.errand.aims
            focus = markers.Focus(route(errand.plan), errand.goal, aims.modules[0], aims.goals[0])
        if not focus or self._markers.get_subscription_count():
            competence = dict(
                zip(self._spec.names, self._repertoire.progress.competence, strict=True)
            )
            self._markers.publish(markers.pursuit(self._spec, focus, competence))

    def _skills(self) -> Any:
        repertoire = self._repertoire
        return skills_message(self._link.stamp(), self._spec, repertoire.progress, repertoire.rows)

    def _list_skills(self, _: Any, response: Any) -> Any:
        response.skills = self._skills().skills
        for index, skill in enumerate(response.skills if self._states else ()):
            assert self._states
            region = self._repertoire.region(index, self._states.observations[0])
            skill.goal_low, skill.goal_high = map(geometry.point, region)
        return response
