"""A batch of worlds as the other parts see it, behind Gymnasium's vector API."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import BaseModel

from curious_agent.goals.arrays import Floats, Ints
from curious_agent.goals.mirror import Mirror
from curious_agent.goals.modules import Hint, Judge, WorldSpec
from curious_agent.goals.rounds import States, random_stream
from curious_agent.runs.config import SceneSettings
from curious_agent.settings import Values


class Blueprint(BaseModel):
    """All that it takes to build a run's world again, with no other file."""

    world: str
    scene: SceneSettings
    description: Values
    """An arm's scene, or the survey of a foreign environment."""


class World:
    """`envs` is like those of `sim_bridge`, and does not restart a world that has ended."""

    def __init__(self, envs: Any, hold: int, seed: int) -> None:
        """Each action is held for `hold` steps."""
        self.envs, self._seed = envs, seed
        actions = math.ceil(envs.world_spec.episode_steps / hold)
        self.spec: WorldSpec = replace(envs.world_spec, episode_steps=actions, hold=hold)
        self.hints: tuple[Hint, ...] = envs.hints
        self.mirror: Mirror | None = envs.mirror
        self.count: int = envs.num_envs
        self.judge: Judge = envs.is_met if self.spec.foreign else self.spec.is_met
        self.trained_steps = 0
        """How far the run has got, for a world that changes in its course."""

    def reset(self, round: int, purpose: str = "practice", judged: Ints | None = None) -> States:
        """Start an episode in every world. Each round and purpose has its own starts and goals.

        In our scenes, only an episode with a module to be `judged` can end early by a success.
        """
        seed = int(random_stream(self._seed, purpose, round).integers(2**63))
        options: Values = {"trained_steps": self.trained_steps}
        names = np.array(self.spec.names)
        options |= {"endless": True} if judged is None else {"module": names[judged]}
        observation, info = self.envs.reset(seed=seed, options=options)
        self.ended = no = np.zeros(self.count, dtype=bool)
        elapsed = np.zeros(self.count, dtype=int)
        self.states = States(
            round, 0, observation["observation"], info["goals"], elapsed, no, no, no
        )
        return self.states

    def step(self, actions: Floats) -> States:
        elapsed, failed = self.states.elapsed, self.states.failed
        for _ in range(self.spec.hold):
            elapsed = elapsed + (failed | ~self.ended)  # A void episode counts in full.
            observation, _, terminated, truncated, info = self.envs.step(actions)
            failed = failed | info["diverged"]
            self.ended = terminated | truncated | failed
        self.states = States(
            round=self.states.round,
            step=self.states.step + 1,
            observations=observation["observation"],
            goals=info["goals"],
            elapsed=elapsed,
            succeeded=info["is_success"] & ~failed,
            lost=terminated & ~info["is_success"],
            failed=failed,
        )
        return self.states

    def score(self, success: dict[str, float]) -> float:
        """What a target is compared with. The scene decides, and the agent is never told."""
        return round(float(self.envs.score(success.values())), 9)
