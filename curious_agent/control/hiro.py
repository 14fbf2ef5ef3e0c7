"""HIRO: managers that set sub-goals for a worker, with the off-policy correction."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch

from curious_agent.control.actor_critic import Batch
from curious_agent.control.actors import MANAGER_PERIOD, scaled_outcomes
from curious_agent.control.ddpg import DDPG
from curious_agent.control.encoder import encode_for_worker
from curious_agent.control.learner import Learner, expert_weights
from curious_agent.control.settings import LearnerSettings, ReplaySettings
from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Arrays, Floats, Ints, Stateful, prefixed
from curious_agent.goals.mirror import Mirror
from curious_agent.goals.modules import Judge, WorldSpec
from curious_agent.goals.rounds import random_stream
from curious_agent.neural.devices import CPU

RANDOM_CANDIDATES = 8
"""Beside the sub-goal that was set and the one that was reached."""
MANAGER_SHARE = 0.2
"""Manager updates for each of the worker's."""


class HiroLearner(Learner):
    """The experts are the managers. One worker serves them all."""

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
        if spec.episode_steps < MANAGER_PERIOD:
            raise CuriousError(f"hiro needs training episodes of {MANAGER_PERIOD} actions or more")
        super().__init__(spec, settings, replay, seed, judge, mirror, device)
        inputs = spec.observation_size + spec.coordinates.size
        rng = random_stream(seed, "worker", 0)
        self.worker = DDPG(inputs, spec.action_size, settings, rng, device)

    def _train(self, rng: np.random.Generator, modules: Ints) -> None:
        self.worker.train(self.worker_batch(rng, len(modules)), rng)
        modules = modules[: max(int(MANAGER_SHARE * len(modules)), 1)]
        self._experts[modules[0] % len(self._experts)].train(self.manager_batch(rng, modules), rng)

    def worker_batch(self, rng: np.random.Generator, count: int) -> Batch:
        """Its reward is minus the distance that is left to the sub-goal."""
        spec, replay, scales = self._spec, self._replay, self._normaliser.scales()
        episodes = rng.integers(len(replay), size=count)
        steps = rng.integers(replay["lengths"][episodes])
        before, after = (replay["observations"][episodes, time] for time in (steps, steps + 1))
        actions, ways = np.split(replay["actions"][episodes, steps], [spec.action_size], axis=1)
        left = ways + scaled_outcomes(spec, before) - scaled_outcomes(spec, after)
        inputs, next_inputs = (
            encode_for_worker(scales, *at) for at in ((before, ways), (after, left))
        )
        rewards, never = -np.linalg.norm(left, axis=1), np.zeros(count, dtype=bool)
        return Batch(inputs, actions, rewards, next_inputs, never, never, np.full(count, -np.inf))

    def manager_batch(self, rng: np.random.Generator, modules: Ints) -> Batch:
        """Whole periods as single steps, each with the mean of its rewards."""
        replay, shape = self._replay, (len(modules), MANAGER_PERIOD)
        episodes, steps, goals = replay.as_played(rng, modules)
        periods = (steps // MANAGER_PERIOD) % (self._spec.episode_steps // MANAGER_PERIOD)
        steps = MANAGER_PERIOD * periods[:, None] + np.arange(MANAGER_PERIOD)
        each: list[Any] = [
            np.repeat(rows, MANAGER_PERIOD, axis=0) for rows in (episodes, modules, goals)
        ]
        played = replay.transitions(each[0], steps.ravel(), *each[1:])
        observations, actions, after = (
            rows.reshape(*shape, -1)
            for rows in (played.observations, played.actions, played.next_observations)
        )
        period = replace(
            replay.transitions(episodes, steps[:, 0], modules, goals),
            actions=self.corrected(rng, observations, actions, after[:, -1]),
            next_observations=after[:, -1],
            rewards=played.rewards.reshape(shape).mean(axis=1),
            terminal=played.terminal.reshape(shape).max(axis=1),
            fatal=played.fatal.reshape(shape).max(axis=1),
        )
        return self._encoded(period)

    def corrected(
        self, rng: np.random.Generator, observations: Floats, recorded: Floats, last: Floats
    ) -> Floats:
        """For each period, the sub-goal under which today's worker would act most as it did."""
        actions, ways = np.split(recorded, [self._spec.action_size], axis=2)
        places = scaled_outcomes(self._spec, observations)
        reached = scaled_outcomes(self._spec, last) - places[:, 0]
        guesses = rng.normal(reached, 0.5, (RANDOM_CANDIDATES, *reached.shape))
        candidates = np.array([ways[:, 0], reached, *guesses], "f").clip(-1, 1)
        scales, errors = self._normaliser.scales(), []
        for candidate in candidates:
            along = candidate[:, None] + places[:, :1] - places
            inputs = self.worker.tensor(encode_for_worker(scales, observations, along)).flatten(
                0, 1
            )
            chosen = self.worker.actor.forward(inputs).tanh_().cpu().numpy().reshape(actions.shape)
            errors.append(np.square(chosen - actions).sum(axis=(1, 2)))
        return np.asarray(candidates[np.argmin(errors, axis=0), np.arange(len(last))])

    def _action_sizes(self) -> tuple[int, int]:
        size = self._spec.coordinates.size
        return size, self._spec.action_size + size

    def _weights(self) -> Arrays:
        managers = prefixed("manager", expert_weights(self._experts))
        return managers | prefixed("actor", expert_weights([self.worker]))

    @property
    def parts(self) -> dict[str, Stateful]:
        return super().parts | {"worker": self.worker}
