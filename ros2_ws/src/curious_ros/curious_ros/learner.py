"""The `learner` node: trains, publishes weights, and alone writes the run folder."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from curious_msgs.msg import Skills
from curious_msgs.srv import ListSkills
from std_srvs.srv import Trigger

from curious_agent.app.request import Request
from curious_agent.app.train import opened
from curious_agent.cli.display import Display
from curious_agent.errors import CuriousError
from curious_agent.goals.rounds import Episodes, Progress, Weights
from curious_agent.runs.run import Run
from curious_agent.settings import Settings
from curious_ros import parameters
from curious_ros.diagnostics import OK
from curious_ros.exchange import Exchange
from curious_ros.link import LATCHED, Link, Stopped
from curious_ros.skills import skills_message


class Place(Settings):
    """The parameters beside the run's settings."""

    run: str
    """The run folder."""
    resume: bool
    """Go on from the checkpoint in it."""
    on_robot: bool
    """The episodes come from a robot."""


def serve(link: Link) -> None:
    request = Request.from_parameters(**parameters.given(link.node))
    with opened(request) as run, Display() as display:
        parameters.declare(link.node, run.briefing.config)
        folder = str(run.status().folder)
        parameters.declare(
            link.node, Place(run=folder, resume=request.resume, on_robot=request.on_robot)
        )
        with suppress(Stopped):
            Trainer(link, run, display).train()
        run.finish()
        display(run.status())


class Trainer:
    def __init__(self, link: Link, run: Run, display: Display) -> None:
        self._link, self._run, self._display = link, run, display
        self._exchange = Exchange(link, sends=[Weights], receives=[Episodes, Progress])
        self._skills = link.node.create_publisher(Skills, "skills", LATCHED)
        self._paused_at: float | None = None
        for name, work in {
            "pause": self._pause,
            "resume": self._resume,
            "save": self._save,
        }.items():
            link.node.create_service(Trigger, name, partial(_answer, work))
        link.node.create_service(ListSkills, "list_skills", self._list_skills)
        link.diagnostics.report(OK, "training")

    def train(self) -> None:
        run = self._run
        try:
            self._exchange.lead(lambda: (run.briefing, run.progress.state), self._play)
        finally:
            self._count_no_pause()

    def _play(self) -> None:
        run, exchange = self._run, self._exchange
        for weights in run.weights():
            exchange.send(weights)
        while not run.ended:
            self._display(run.status())
            self._skills.publish(self._message())
            episodes = exchange.receive(Episodes, run.round)
            progress = exchange.receive(Progress, run.round)
            exchange.wait(lambda: self._paused_at is None)
            exchange.send(run.learn(episodes, progress))

    def _pause(self) -> str:
        saved = self._save()
        self._paused_at = time.monotonic()
        self._link.diagnostics.report(OK, "paused")
        return f"paused, and {saved}"

    def _resume(self) -> str:
        self._count_no_pause()
        self._paused_at = None
        self._link.diagnostics.report(OK, "training")
        return "training"

    def _save(self) -> str:
        self._count_no_pause()
        self._run.save()
        status = self._run.status()
        return f"saved {status.steps:,} steps in {status.folder}"

    def _count_no_pause(self) -> None:
        if self._paused_at is not None:
            self._run.leave_out(time.monotonic() - self._paused_at)
            self._paused_at = time.monotonic()

    def _list_skills(self, _: Any, response: Any) -> Any:
        response.skills = self._message().skills
        return response

    def _message(self) -> Any:
        run = self._run
        return skills_message(self._link.stamp(), run.briefing.spec, run.progress, run.rows)


def _answer(work: Callable[[], str], _: Any, response: Any) -> Any:
    try:
        response.success, response.message = True, work()
    except CuriousError as error:
        response.message = str(error)
    return response
