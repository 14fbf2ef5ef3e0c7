"""The task selector: chooses a module for each world, and plans the way to it."""

import numpy as np

from curious_agent.goals.arrays import Composite, Stateful
from curious_agent.goals.modules import WorldSpec
from curious_agent.goals.rounds import Episodes, Progress, States, Tasks, random_stream
from curious_agent.motivation.planner import Planner
from curious_agent.motivation.progress import LearningProgress
from curious_agent.motivation.settings import SelectorSettings
from curious_agent.motivation.subgoals import SubGoalGenerator


class Selector(Composite):
    def __init__(
        self,
        spec: WorldSpec,
        settings: SelectorSettings,
        planner: Planner,
        generator: SubGoalGenerator,
        seed: int,
    ) -> None:
        self._spec, self._settings, self._seed = spec, settings, seed
        self._planner, self._generator = planner, generator
        self._progress = LearningProgress(len(spec.modules), settings.window)

    def choose(self, first: States) -> Tasks:
        """The tasks of the round that starts in `first`."""
        rng = random_stream(self._seed, "selection", first.round)
        worlds, modules, goal_size = first.goals.shape
        odds = self._progress.odds(self._settings.uniform_share)
        self_evaluation = rng.random(len(first.goals)) < self._settings.self_evaluations
        routes = [
            [int(rng.integers(modules))]
            if evaluating
            else self._planner.plan(int(rng.choice(modules, p=odds)), rng)
            for evaluating in self_evaluation
        ]
        length = max(map(len, routes))
        plans = np.array([route + route[-1:] * (length - len(route)) for route in routes])
        goals = np.take_along_axis(first.goals, plans[..., None], axis=1)
        gains = np.zeros((worlds, length, goal_size, self._spec.observation_size), np.float32)
        for world, route in enumerate(routes):
            for stage, following in enumerate(route[1:]):
                gain, offset = self._generator.sub_goal(route[: stage + 1], following, rng)
                gains[world, stage] = gain
                goals[world, stage] = gain @ first.observations[world] + offset
        return Tasks(first.round, plans, goals, gains, self_evaluation)

    def observe(self, episodes: Episodes) -> Progress:
        """Learn from a finished round."""
        modules, evaluated = episodes.modules, episodes.self_evaluation
        goals = episodes.goals[np.arange(len(modules)), modules]
        successes = self._spec.is_met(episodes.observations[:, -1], modules, goals)
        self._progress.record(modules[evaluated], successes[evaluated])
        self._planner.observe(episodes)
        self._generator.observe(episodes)
        return self.report(episodes.round)

    def report(self, round: int) -> Progress:
        return Progress(
            round=round,
            competence=self._progress.competence(),
            progress=self._progress.progress(),
            odds=self._progress.odds(self._settings.uniform_share),
            predecessors=self._planner.predecessors(),
            state=self.state(),
        )

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"progress": self._progress, "planner": self._planner, "generator": self._generator}
