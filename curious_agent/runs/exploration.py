"""A run of `explore`: PPO in one Gymnasium environment, on the rewards of its config."""

from collections import deque
from statistics import fmean
from typing import Any

from gymnasium.vector import VectorEnv

from curious_agent.curiosity.bayesian import BayesianSurprise, Divergence
from curious_agent.curiosity.bonus import Bonus
from curious_agent.curiosity.icm import ICM
from curious_agent.curiosity.play import Play
from curious_agent.curiosity.ppo import PPO
from curious_agent.curiosity.rewards import Rewards
from curious_agent.curiosity.spaces import is_picture
from curious_agent.goals.arrays import Group
from curious_agent.goals.rounds import random_stream
from curious_agent.neural.devices import choose_device, keep_freed_memory, limited_threads
from curious_agent.runs.course import Course
from curious_agent.runs.explore_config import ExploreConfig
from curious_agent.runs.folder import RunFolder
from curious_agent.runs.metrics import Row
from curious_agent.runs.storage import Stored

Envs = VectorEnv[Any, Any, Any]
BONUSES: dict[str, type[Bonus]] = {
    "bayesian": BayesianSurprise,
    "divergence": Divergence,
    "icm": ICM,
}


def make_agent(config: ExploreConfig, envs: Envs, device: str) -> PPO:
    spaces = envs.single_observation_space, envs.single_action_space
    return PPO(*spaces, config.ppo, config.seed, choose_device(device, is_picture(spaces[0])))


class Exploration(Course):
    """When it is resumed, the episodes that were under way start afresh."""

    command = "explore"

    def __init__(
        self,
        config: ExploreConfig,
        envs: Envs,
        folder: RunFolder,
        started: float,
        saved: Stored | None,
    ) -> None:
        super().__init__(config, folder, started, saved)
        if is_picture(envs.single_observation_space):
            keep_freed_memory()
        self._config, self._agent, bonus = config, make_agent(config, envs, config.device), None
        if config.weights[0]:
            spaces = envs.single_observation_space, envs.single_action_space
            bonus = BONUSES[config.reward](*spaces, config.curiosity, config.seed, config.device)
        self._bonus = bonus
        self._rewards = Rewards(bonus, config.weights, config.ppo.discount, config.worlds)
        self._learned = Group(agent=self._agent, rewards=self._rewards)
        header: Row = saved.header if saved else {"episodes": 0, "recent": [], "cells": []}
        if saved:
            self._learned.restore(saved.arrays)
        self._episodes, self._cells = header["episodes"], set(header["cells"])
        self._recent: deque[dict[str, float]] = deque(header["recent"], config.window)
        self._play = Play(envs, random_stream(config.seed, "starts", self.round))
        self._begin()

    def advance(self) -> None:
        """Play a round, and learn from it."""
        config, rng = self._config, random_stream(self._config.seed, "exploring", self.round)
        with limited_threads(1):  # More would spin while the environment needs the cores.
            rollout = self._play.round(self._agent.player, config.ppo.steps, rng)
        self._agent.learn(rollout, self._rewards(rollout), rng)
        self._episodes += len(rollout.episodes)
        for episode in rollout.episodes:
            self._recent.append(episode.measures)
            self._cells.update(episode.cells)
        self._count_round(rollout.ended.size, config.metrics_every)

    def _means(self) -> dict[str, float]:
        names = dict.fromkeys(name for each in self._recent for name in each)
        return {name: fmean(e[name] for e in self._recent if name in e) for name in names}

    def _measure(self, target: float | None) -> Row:
        means = self._means()
        row = {"score": means.pop("score", None), "episodes": self._episodes, "measures": means}
        row["bonus"] = self._bonus.level if self._bonus else None
        return row | {"cells": len(self._cells), "success": {}, "plan": {}}

    def _meets(self, target: float) -> bool:
        return len(self._recent) == self._config.window and self._means()["score"] >= target

    def _memory(self) -> Stored:
        header = {"episodes": self._episodes, "recent": list(self._recent)}
        return Stored(header | {"cells": sorted(self._cells)}, self._learned.state())

    def _write_policy(self) -> None:
        header = {"command": self.command, "config": self._config.model_dump()}
        self._folder.write_policy(
            Stored(header | {"steps": self._steps}, self._agent.policy.state())
        )
