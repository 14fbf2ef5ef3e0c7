"""A batch of worlds as the other parts see it, behind Gymnasium's vector API."""

from typing import Any

import numpy as np

from curious_agent.goals.arrays import Floats
from curious_agent.goals.modules import Hint, WorldSpec
from curious_agent.goals.rounds import States, random_stream


class World:
    """`envs` is a VectorEnv with `world_spec` and `hints`, and the infos `goals` and `diverged`."""

    def __init__(self, envs: Any, seed: int) -> None:
        self.envs = envs
        self.spec: WorldSpec = self.envs.world_spec
        self.hints: tuple[Hint, ...] = self.envs.hints
        self.count: int = envs.num_envs
        self._seed = seed

    def reset(self, round: int, purpose: str = "practice") -> States:
        """Start an episode in every world. Each round and purpose has its own starts and goals."""
        seed = int(random_stream(self._seed, purpose, round).integers(2**63))
        observation, info = self.envs.reset(seed=seed)
        failed = np.zeros(self.count, dtype=bool)
        self.states = States(round, 0, observation["observation"], info["goals"], failed)
        return self.states

    def step(self, actions: Floats) -> States:
        observation, _, _, _, info = self.envs.step(actions)
        last = self.states
        failed = last.failed | info["diverged"]
        self.states = States(
            last.round, last.step + 1, observation["observation"], last.goals, failed
        )
        return self.states
