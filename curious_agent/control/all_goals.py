"""Flat HER: no modules, but one goal that is made of all their goals."""

from dataclasses import replace

import numpy as np
import torch

from curious_agent.control.learner import Learner
from curious_agent.control.policy import Policy
from curious_agent.control.settings import LearnerSettings, ReplaySettings
from curious_agent.goals.mirror import Mirror
from curious_agent.goals.modules import Judge, WorldSpec
from curious_agent.goals.rounds import Episodes, Progress
from curious_agent.neural.devices import CPU


class AllGoalsLearner(Learner):
    def __init__(
        self,
        spec: WorldSpec,
        settings: LearnerSettings,
        replay: ReplaySettings,
        seed: int,
        judge: Judge | None = None,
        mirror: Mirror | None = None,
        device: torch.device = CPU,
    ) -> None:
        self._modular = spec
        own_judge = judge if len(spec.modules) == 1 else None
        super().__init__(spec.as_one_module(), settings, replay, seed, own_judge, mirror, device)

    def learn(self, episodes: Episodes, progress: Progress) -> None:
        goals = episodes.goals.reshape(*episodes.goals.shape[:2], 1, self._spec.goal_size)
        whole = replace(episodes, goals=goals, aims=goals[:, :-1, 0], pursued=0 * episodes.pursued)
        super().learn(whole, replace(progress, odds=np.ones(1)))

    def policy(self) -> Policy:
        return Policy(self._modular, super().policy().arrays | {"all_goals": np.array(True)})
