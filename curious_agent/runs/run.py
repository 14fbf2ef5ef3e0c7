"""The learner's side of a run: learn from each round, evaluate, keep the folder, and end."""

import math
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from curious_agent.control.policy import Policy
from curious_agent.errors import CuriousError
from curious_agent.files import FORMAT
from curious_agent.goals.arrays import prefixed, section
from curious_agent.goals.rounds import Episodes, Progress, Weights
from curious_agent.runs.assembly import make_learner, make_selector
from curious_agent.runs.briefing import Briefing, Mode
from curious_agent.runs.config import Config
from curious_agent.runs.evaluation import CONFIRMATION_EPISODES, success_rates
from curious_agent.runs.folder import RunFolder
from curious_agent.runs.metrics import Row, selector_metrics, sub_goal_errors
from curious_agent.runs.storage import Stored
from curious_agent.runs.world import Blueprint, World

Ending = Literal["target", "steps", "seconds", "interrupted"]


@dataclass(frozen=True)
class Status:
    """Where a run stands."""

    folder: Path
    modules: list[str]
    steps: int
    seconds: float
    progress: Progress
    metrics: Row | None
    """The newest line of `metrics.jsonl`."""
    ending: Ending | None
    """Why the run has ended, once it has."""

    @property
    def success(self) -> dict[str, float]:
        """The rate of each module in the newest evaluation."""
        return dict(self.metrics["success"]) if self.metrics else {}


class Run:
    """Round r is played with the policy learned from the rounds before r - 1.

    That fixed lag lets one round be played while the one before it is learned from, and keeps the
    result the same however fast either side is.
    """

    def __init__(
        self,
        config: Config,
        blueprint: Blueprint,
        folder: RunFolder,
        world: World,
        started: float,
        saved: Stored | None,
        mode: Mode = "simulate",
    ) -> None:
        """`world` is for evaluations. `started` is when the command was, by `time.monotonic`."""
        self._config, self._folder, self._world = config, folder, world
        new: Row = {"round": 0, "steps": 0, "seconds": 0, "diverged": 0, "metrics": []}
        header, arrays = saved or (new, {})
        self.round: int = header["round"]
        """The next one to learn from."""
        self._steps: int = header["steps"]
        self._started: float = started - header["seconds"]
        self._diverged: int = header["diverged"]
        self.rows: list[Row] = header["metrics"]
        actions = math.ceil(config.practice_length * world.spec.episode_steps)
        told = "given" in (config.planner.graph, config.planner.sub_goals)
        self.briefing = Briefing(
            config=config,
            blueprint=blueprint,
            spec=replace(world.spec, episode_steps=actions),
            hints=world.hints if told else (),
            round=self.round,
            mode=mode,
        )
        self._learner = make_learner(self.briefing, world.judge)
        if saved:
            self._learner.restore(section("learner", arrays))
        self._newest = self._learner.policy().arrays
        self._lagging = section("lagging", arrays) or self._newest
        self.briefing.weight_shapes = {name: array.shape for name, array in self._newest.items()}
        selector = make_selector(self.briefing, section("selector", arrays))
        self.progress = selector.report(self.round - 1, curiosity=np.empty((0, actions)))
        self._ending = self._reason_to_end()

        self.save()  # First, so that a folder with any other file in it can be resumed.
        folder.write_config(config, blueprint)
        folder.write_metrics(self.rows)  # Drops the lines that were ahead of the checkpoint.

    @property
    def ended(self) -> bool:
        return self._ending is not None

    def weights(self) -> tuple[Weights, Weights]:
        """For the two rounds that can be played before any more is learned."""
        return Weights(self.round, self._lagging), Weights(self.round + 1, self._newest)

    def learn(self, episodes: Episodes, progress: Progress) -> Weights:
        """Learn from the next round. Returns the weights that this makes available."""
        every = self._config.evaluation.every
        evaluations = self._steps // every
        self._learner.learn(episodes, progress)
        self._lagging, self._newest = self._newest, self._learner.policy().arrays
        self.round, self.progress = self.round + 1, progress
        self.briefing.round = self.round
        self._steps += episodes.steps
        self._diverged += self.briefing.worlds - len(episodes.modules)
        if self._steps // every > evaluations or self._reason_to_end():
            self._evaluate(self._config.stop.target)
        self._ending = self._reason_to_end()
        if not self.ended and time.monotonic() - self._saved >= self._config.checkpoint_seconds:
            self.save()
        return self.weights()[1]

    def finish(self) -> None:
        """End with a line of metrics and a checkpoint, whether or not a limit has been met."""
        if not self.rows or self.rows[-1]["steps"] < self._steps:
            self._evaluate(target=None)
        self.save()
        self._ending = self._ending or "interrupted"

    def leave_out(self, seconds: float) -> None:
        """Do not count a pause towards the run's time."""
        self._started += seconds

    def status(self) -> Status:
        return Status(
            folder=self._folder.path,
            modules=self._world.spec.names,
            steps=self._steps,
            seconds=self._seconds,
            progress=self.progress,
            metrics=self.rows[-1] if self.rows else None,
            ending=self._ending,
        )

    @property
    def _policy(self) -> Policy:
        """As it is evaluated and stored."""
        policy, config = Policy(self._world.spec, self._newest), self._config
        if config.planner.follow:
            return policy.following(self.progress, config.exploration.hand_over)
        return policy

    @property
    def _seconds(self) -> float:
        return time.monotonic() - self._started

    def _reason_to_end(self) -> Ending | None:
        stop, row = self._config.stop, self.rows[-1] if self.rows else {}
        confirmed = row.get("confirmed") and row["steps"] == self._steps
        if stop.target and confirmed and self._world.score(row["success"]) >= stop.target:
            return "target"
        if stop.steps and self._steps >= stop.steps:
            return "steps"
        if stop.seconds and self._seconds >= stop.seconds:
            return "seconds"
        return None

    def _evaluate(self, target: float | None) -> None:
        """Add a line of metrics. If `target` seems met, measure afresh on more episodes."""
        episodes, pursuit = self._config.evaluation.episodes, self._policy.pursuit
        self._world.trained_steps = self._steps
        success = success_rates(pursuit, self._world, episodes, f"evaluation {self.round}")
        confirmed = target is not None and self._world.score(success) >= target
        if confirmed:
            episodes, purpose = max(episodes, CONFIRMATION_EPISODES), f"confirmation {self.round}"
            success = success_rates(pursuit, self._world, episodes, purpose)
        spec, starts = self._world.spec, self._world.reset(0, "sub-goals").observations
        row = {
            "format": FORMAT,
            "steps": self._steps,
            "seconds": round(self._seconds, 2),
            "success": success,
            "episodes": episodes,
            "confirmed": confirmed,
            **selector_metrics(spec, self.progress),
            "sub_goal_error": sub_goal_errors(spec, self.progress, self._world.hints, starts),
            "diverged": self._diverged,
        }
        self.rows.append(row)
        self._folder.append_metrics(row)

    def save(self) -> None:
        """Write the checkpoint and the policy."""
        arrays = prefixed("learner", self._learner.state()) | prefixed("lagging", self._lagging)
        arrays |= prefixed("selector", self.progress.state)
        for name, array in arrays.items():
            if not np.isfinite(array).all():
                raise CuriousError(f"{name} has turned NaN or infinite, and is not saved")
        header = {
            "config": self._config.model_dump(),
            "description": self.briefing.blueprint.description,
            "round": self.round,
            "steps": self._steps,
            "seconds": self._seconds,
            "diverged": self._diverged,
            "metrics": self.rows,
        }
        self._saved = time.monotonic()
        self._folder.write_checkpoint(Stored(header, arrays))
        self._folder.write_policy(self._policy, self.briefing.blueprint, self._steps)
