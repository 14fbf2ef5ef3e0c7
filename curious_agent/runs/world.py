"""A batch of worlds as the other parts see it, behind Gymnasium's vector API."""

from dataclasses import replace
from typing import Any

import numpy as np

from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Floats, Ints
from curious_agent.goals.modules import Hint, WorldSpec
from curious_agent.goals.rounds import States, random_stream


class World:
    """`envs` is like those of `sim_bridge`, and does not restart a world that has ended."""

    def __init__(self, envs: Any, hold: int, seed: int) -> None:
        """Each action is held for `hold` steps."""
        actions, rest = divmod(envs.world_spec.episode_steps, hold)
        if rest:
            raise CuriousError(f"scene.hold must divide an episode's steps; {hold} does not")
        self.envs, self._seed = envs, seed
        self.spec: WorldSpec = replace(envs.world_spec, episode_steps=actions, hold=hold)
        self.hints: tuple[Hint, ...] = envs.hints
        self.count: int = envs.num_envs

    def reset(self, round: int, purpose: str = "practice", judged: Ints | None = None) -> States:
        """Start an episode in every world. Each round and purpose has its own starts and goals.

        Only an episode with a module to be `judged` has a success, and can end early by it.
        """
        seed = int(random_stream(self._seed, purpose, round).integers(2**63))
        names = np.array(self.spec.names)
        options = {"endless": True} if judged is None else {"module": names[judged]}
        observation, info = self.envs.reset(seed=seed, options=options)
        self.successes = self.ended = nowhere = np.zeros(self.count, dtype=bool)
        self.states = States(round, 0, observation["observation"], info["goals"], nowhere)
        return self.states

    def step(self, actions: Floats) -> States:
        last, failed = self.states, self.states.failed
        for _ in range(self.spec.hold):
            observation, _, terminated, truncated, info = self.envs.step(actions)
            failed = failed | info["diverged"]
        self.successes, self.ended = info["is_success"] & ~failed, terminated | truncated | failed
        self.states = replace(
            last, step=last.step + 1, observations=observation["observation"], failed=failed
        )
        return self.states

    def score(self, success: dict[str, float]) -> float:
        """What a target is compared with. The scene decides, and the agent is never told."""
        return round(float(self.envs.score(success.values())), 9)
