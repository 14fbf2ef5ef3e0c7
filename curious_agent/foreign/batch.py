"""Several copies of a foreign environment, with the interface of our batched scenes."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curious_agent.foreign.env import ForeignEnv, picture_of
from curious_agent.foreign.survey import OWN_MODULE, Survey
from curious_agent.goals.arrays import Bools, Floats, Ints
from curious_agent.goals.foreign import joined, within_bounds
from curious_agent.goals.modules import Module, WorldSpec
from curious_agent.settings import Values


class ForeignBatch:
    """Module 0 is the environment's own goal. A world whose episode has ended stands still."""

    hints, mirror = (), None

    def __init__(self, id: str, arguments: Values, survey: Survey, count: int) -> None:
        self._envs = [ForeignEnv(id, arguments, survey.episode_steps) for _ in range(count)]
        self._survey, self.num_envs, env = survey, count, self._envs[0]
        end = env.observation_size + env.goal_size
        modules = [Module(OWN_MODULE, tuple(range(env.observation_size, end)), survey.tolerance)]
        modules += [
            Module(name, tuple(range(*each.slice)), each.tolerance)
            for name, each in survey.modules.items()
        ]
        bounds = tuple((low, high) for low, high in env.bounds.tolist())
        self.world_spec = spec = WorldSpec(
            tuple(modules), end + 1, len(bounds), survey.episode_steps, bounds=bounds
        )
        self._states = np.zeros((count, spec.observation_size), dtype=np.float32)
        self._goals = np.zeros((count, *spec.coordinates.shape), dtype=np.float32)

    def reset(self, *, seed: int, options: Values) -> tuple[Values, Values]:
        rng, count = np.random.default_rng(seed), self.num_envs
        names = options.get("module", [OWN_MODULE] * count)
        self._modules = np.array([self.world_spec.index(name) for name in names])
        self._terminated, self._truncated, self._reported, self._diverged = np.zeros(
            (4, count), bool
        )
        for world, env in enumerate(self._envs):
            self._note(world, env.env.reset(seed=int(rng.integers(2**31)))[0])
        for index, module in enumerate(self._survey.modules.values(), start=1):
            low, high = np.array([module.low, module.high])
            self._goals[:, index, : len(low)] = rng.uniform(low, high, (count, len(low)))
        return self._observed()

    def step(self, actions: Floats) -> tuple[Values, None, Bools, Bools, Values]:
        actions = within_bounds(self.world_spec, actions)
        for world in np.flatnonzero(~(self._terminated | self._truncated | self._diverged)):
            observation, terminated, truncated, success = self._envs[world].step(actions[world])
            self._terminated[world], self._truncated[world] = terminated, truncated
            self._reported[world] = bool(success)
            self._note(world, observation)
        observation, info = self._observed()
        return observation, None, self._terminated.copy(), self._truncated.copy(), info

    def is_met(self, observations: Floats, modules: Ints, goals: Floats) -> Bools:
        """For (B, ...). The environment's own goal is judged by its `compute_reward`."""
        met, own, env = (
            self.world_spec.is_met(observations, modules, goals),
            modules == 0,
            self._envs[0],
        )
        if own.any():
            outcomes = observations[own, env.observation_size : -1]
            rewards = env.rewards(
                outcomes, goals[own, : env.goal_size], self._survey.rewards_at_once
            )
            met[own] = rewards == self._survey.success_reward
        return met

    def score(self, rates: Iterable[float]) -> float:
        return min(list(rates)[: self._survey.scored])

    def poses(self) -> dict[str, Floats]:
        return {}

    def picture(self) -> NDArray[np.uint8]:
        """Of the first world."""
        return picture_of(self._envs[0].env, self._envs[0].id)

    def _note(self, world: Any, observation: Values) -> None:
        state, goal = joined(observation), np.ravel(observation["desired_goal"])
        if np.isfinite(state).all() and np.isfinite(goal).all():
            self._states[world], self._goals[world, 0, : len(goal)] = state, goal
        else:
            self._diverged[world] = True

    def _observed(self) -> tuple[Values, Values]:
        goals = self._goals[np.arange(self.num_envs), self._modules]
        met = self.world_spec.is_met(self._states, self._modules, goals)
        success = np.where(self._modules == 0, self._reported, met)
        info = {
            "is_success": success,
            "diverged": self._diverged.copy(),
            "goals": self._goals.copy(),
        }
        return {"observation": self._states.copy()}, info
