"""Rounds of play in a Gymnasium vector environment."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from gymnasium.vector import AutoresetMode, VectorEnv
from numpy.typing import NDArray
from torch import Tensor

from curious_agent.curiosity.player import Player
from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Bools, Floats


class Episode(NamedTuple):
    world: int
    measures: dict[str, float]
    """Its `score`, and any `measures` in its last `info`."""
    cells: list[int]
    """Any `cells` in that: the places where it has been."""


@dataclass
class Rollout:
    """Arrays of (T, W, ...). `after` is what the action led to, and never a new episode's start."""

    before: NDArray[Any]
    actions: NDArray[Any]
    after: NDArray[Any]
    game_rewards: Floats
    terminated: Bools
    ended: Bools
    """Terminated, or cut by a time limit."""
    draws: Tensor
    outputs: Tensor
    values: Tensor
    episodes: list[Episode]
    """Those that ended."""


class Play:
    """Episodes go on from one round to the next."""

    def __init__(self, envs: VectorEnv[Any, Any, Any], rng: np.random.Generator) -> None:
        if envs.metadata.get("autoreset_mode") != AutoresetMode.SAME_STEP:
            raise CuriousError("a vector environment must have the autoreset mode SAME_STEP")
        self._envs, self._scores = envs, np.zeros(envs.num_envs)
        self._observations, _ = envs.reset(seed=int(rng.integers(2**30)))

    def round(self, player: Player, steps: int, rng: np.random.Generator) -> Rollout:
        before, after = np.empty((2, steps, *self._observations.shape), self._observations.dtype)
        arrays, tensors, episodes = [], [], []
        for step in range(steps):
            before[step] = self._observations  # A copy: an environment may reuse its array.
            actions, *chosen = player.choose(before[step], rng)
            self._observations, rewards, terminated, truncated, info = self._envs.step(actions)
            after[step], ended = self._observations, terminated | truncated
            self._scores += rewards
            for world in np.flatnonzero(ended).tolist():
                after[step, world] = info["final_obs"][world]
                episodes.append(self._end(world, info.get("final_info", {})))
            if not (np.isfinite(rewards).all() and np.isfinite(after[step]).all()):
                raise CuriousError("the environment gave a number that is not finite")
            arrays.append((actions, np.array(rewards, float), terminated.copy(), ended))
            tensors.append(chosen)
        actions, rewards, terminated, ended = map(np.array, zip(*arrays, strict=True))
        draws, outputs, values = map(torch.stack, zip(*tensors, strict=True))
        return Rollout(
            before, actions, after, rewards, terminated, ended, draws, outputs, values, episodes
        )

    def _end(self, world: int, info: dict[str, Any]) -> Episode:
        given = info.get("measures", {})
        measures = {name: float(given[name][world]) for name in given if not name.startswith("_")}
        measures["score"], self._scores[world] = float(self._scores[world]), 0
        return Episode(world, measures, list(info["cells"][world]) if "cells" in info else [])
