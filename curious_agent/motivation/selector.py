"""The task selector: chooses a module for each world, and plans the way to it."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from curious_agent.goals.arrays import Bools, Composite, Floats, Ints, Memory, Stateful
from curious_agent.goals.modules import WorldSpec
from curious_agent.goals.rounds import Episodes, Progress, States, Tasks, random_stream
from curious_agent.motivation.history import History
from curious_agent.motivation.interest import Interest
from curious_agent.motivation.planner import Planner, best_plan
from curious_agent.motivation.subgoals import SubGoalGenerator
from curious_agent.motivation.surprise import Surprise


@dataclass
class Selector(Composite):
    spec: WorldSpec
    interest: Interest
    planner: Planner
    generator: SubGoalGenerator
    surprise: Surprise
    self_evaluations: float
    """Their share of the episodes."""
    follows_plans: bool
    """The trained policy does, and so self-evaluations do too."""
    seed: int

    def __post_init__(self) -> None:
        practised, surprises = np.zeros((2, len(self.spec.modules)), dtype=int)
        self._memory = Memory(practised=practised, surprises=surprises)

    def choose(self, first: States) -> Tasks:
        """The tasks of the round that starts in `first`."""
        rng = random_stream(self.seed, "selection", first.round)
        odds, graph = self.interest.odds(), self.planner.graph()
        self_evaluation = rng.random(len(first.goals)) < self.self_evaluations
        routes = []
        for evaluating in self_evaluation:
            if evaluating:
                module = int(rng.integers(len(odds)))
                routes.append(best_plan(graph, module) if self.follows_plans else [module])
            else:
                routes.append(self.planner.plan(int(rng.choice(len(odds), p=odds)), rng))
        plans, gains, offsets, aimed, _ = self._laid_out(routes)
        offered = np.take_along_axis(first.goals, plans[..., None], axis=1)
        sub_goals = np.einsum("wlkd,wd->wlk", gains, first.observations) + offsets
        goals = np.where(aimed[..., None], sub_goals, offered)
        return Tasks(first.round, plans, goals, gains, self_evaluation)

    def observe(self, episodes: Episodes) -> Progress:
        """Learn from a finished round."""
        surprising, curiosity = self.surprise.observe(episodes)
        history = History(self.spec, episodes, surprising)
        self.interest.observe(history, episodes.self_evaluation | (self.self_evaluations == 0))
        self.planner.observe(history, self.interest.competence())
        self.generator.observe(history)
        np.add.at(self._memory["practised"], episodes.modules[~episodes.self_evaluation], 1)
        self._memory["surprises"] += surprising.any(axis=1).sum(axis=0)
        return self.report(episodes.round, curiosity)

    def report(self, round: int, curiosity: Floats) -> Progress:
        graph = self.planner.graph()
        routes = [best_plan(graph, module) for module in range(len(graph))]
        plans, gains, offsets, aimed, examples = self._laid_out(routes)
        # A plan must be played without the world's help, so a missing sub-goal is met at once.
        stay = np.eye(self.spec.observation_size, dtype=np.float32)[self.spec.coordinates[plans]]
        return Progress(
            round=round,
            competence=self.interest.competence(),
            progress=self.interest.progress(),
            odds=self.interest.odds(),
            setbacks=self.interest.setbacks(),
            practised=self._memory["practised"].copy(),
            surprises=self._memory["surprises"].copy(),
            graph=graph.astype(np.float32),
            plans=plans,
            gains=np.where(aimed[..., None, None], gains, stay),
            offsets=offsets,
            examples=examples,
            curiosity=curiosity,
            state={name: array.copy() for name, array in self.state().items()},
        )

    def _laid_out(self, routes: list[list[int]]) -> tuple[Ints, Floats, Floats, Bools, Ints]:
        """Plans, gains, offsets, which stages have a sub-goal, and the last one's examples."""
        length = max(map(len, routes))
        plans = np.array([route + route[-1:] * (length - len(route)) for route in routes], np.int32)
        offsets = np.zeros((*plans.shape, self.spec.goal_size), np.float32)
        gains = np.zeros((*offsets.shape, self.spec.observation_size), np.float32)
        aimed, examples = np.zeros(plans.shape, dtype=bool), np.zeros(len(plans), dtype=int)
        sub_goal = cache(lambda *modules: self.generator.sub_goal(list(modules[:-1]), modules[-1]))
        for row, route in enumerate(routes):
            for stage in range(len(route) - 1):
                if found := sub_goal(*route[: stage + 2]):
                    gains[row, stage], offsets[row, stage], examples[row] = found
                    aimed[row, stage] = True
        return plans, gains, offsets, aimed, examples

    @property
    def parts(self) -> dict[str, Stateful]:
        return {
            "interest": self.interest,
            "planner": self.planner,
            "generator": self.generator,
            "surprise": self.surprise,
            "memory": self._memory,
        }
