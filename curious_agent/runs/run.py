"""The learner's side of a run: learn from each round, and evaluate."""

import math
from dataclasses import dataclass, replace

import numpy as np

from curious_agent.control.policy import Policy
from curious_agent.goals.arrays import Arrays, prefixed, section
from curious_agent.goals.rounds import Episodes, Progress, Weights
from curious_agent.runs.assembly import make_learner, make_selector
from curious_agent.runs.briefing import Briefing, Mode
from curious_agent.runs.config import Config, kind_of
from curious_agent.runs.course import Course, Standing
from curious_agent.runs.evaluation import CONFIRMATION_EPISODES, success_rates
from curious_agent.runs.folder import RunFolder, stored_policy
from curious_agent.runs.metrics import Row, selector_metrics, sub_goal_errors
from curious_agent.runs.storage import Stored
from curious_agent.runs.world import Blueprint, World


@dataclass(frozen=True)
class Status(Standing):
    modules: list[str]
    progress: Progress

    @property
    def success(self) -> dict[str, float]:
        """The rate of each module in the newest evaluation."""
        return dict(self.metrics["success"]) if self.metrics else {}


class Run(Course):
    """Round r is played with the policy learned from the rounds before r - 1.

    That fixed lag lets one round be played while the one before it is learned from, and keeps the
    result the same however fast either side is.
    """

    command = "train"

    def __init__(
        self,
        config: Config,
        blueprint: Blueprint,
        folder: RunFolder,
        world: World,
        started: float,
        saved: Stored | None,
        mode: Mode = "simulate",
        inherited: Arrays | None = None,
    ) -> None:
        """`world` is for evaluations. `started` is when the command was, by `time.monotonic`.

        A new run's learner starts with what is `inherited` of its state.
        """
        super().__init__(config, folder, started, saved)
        self._config, self._world = config, world
        header, arrays = saved or Stored({"diverged": 0}, {})
        self._diverged: int = header["diverged"]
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
        self._learner = make_learner(self.briefing, world)
        if saved:
            self._learner.restore(section("learner", arrays))
        elif inherited:
            self._learner.restore(self._learner.state() | inherited)
        self._newest = self._learner.policy().arrays
        self._lagging = section("lagging", arrays) or self._newest
        self.briefing.weight_shapes = {name: array.shape for name, array in self._newest.items()}
        selector = make_selector(self.briefing, section("selector", arrays))
        self.progress = selector.report(self.round - 1, curiosity=np.empty((0, actions)))
        self._begin()
        if kind_of(config.world) == "arm":
            folder.write_scene(blueprint.description)

    def weights(self) -> tuple[Weights, Weights]:
        """For the two rounds that can be played before any more is learned."""
        return Weights(self.round, self._lagging), Weights(self.round + 1, self._newest)

    def learn(self, episodes: Episodes, progress: Progress) -> Weights:
        """Learn from the next round. Returns the weights that this makes available."""
        self._learner.learn(episodes, progress)
        self._lagging, self._newest = self._newest, self._learner.policy().arrays
        self.briefing.round, self.progress = self.round + 1, progress
        self._diverged += episodes.diverged
        self._count_round(episodes.steps, self._config.evaluation.every)
        return self.weights()[1]

    def status(self) -> Status:
        names = self._world.spec.names
        return Status(**vars(super().status()), modules=names, progress=self.progress)

    @property
    def _policy(self) -> Policy:
        """As it is evaluated and stored."""
        policy, config = Policy(self._world.spec, self._newest), self._config
        if config.planner.follow:
            return policy.following(self.progress, config.exploration.hand_over)
        return policy

    def _meets(self, target: float) -> bool:
        row = self.rows[-1] if self.rows else {}
        confirmed = row.get("confirmed") and row["steps"] == self._steps
        return bool(confirmed) and self._world.score(row["success"]) >= target

    def _measure(self, target: float | None) -> Row:
        """If `target` seems met, it measures afresh on more episodes."""
        episodes, pursuit = self._config.evaluation.episodes, self._policy.pursuit
        self._world.trained_steps = self._steps
        success = success_rates(pursuit, self._world, episodes, f"evaluation {self.round}")
        confirmed = target is not None and self._world.score(success) >= target
        if confirmed:
            episodes, purpose = max(episodes, CONFIRMATION_EPISODES), f"confirmation {self.round}"
            success = success_rates(pursuit, self._world, episodes, purpose)
        spec, starts = self._world.spec, self._world.reset(0, "sub-goals").observations
        return {
            "success": success,
            "episodes": episodes,
            "confirmed": confirmed,
            **selector_metrics(spec, self.progress),
            "sub_goal_error": sub_goal_errors(spec, self.progress, self._world.hints, starts),
            "diverged": self._diverged,
        }

    def _memory(self) -> Stored:
        arrays = prefixed("learner", self._learner.state()) | prefixed("lagging", self._lagging)
        header = {"description": self.briefing.blueprint.description, "diverged": self._diverged}
        return Stored(header, arrays | prefixed("selector", self.progress.state))

    def _write_policy(self) -> None:
        self._folder.write_policy(stored_policy(self._policy, self.briefing.blueprint, self._steps))
