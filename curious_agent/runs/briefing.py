"""What the policy, the selector and the world must know to join a run."""

from typing import Literal

from pydantic import BaseModel

from curious_agent.control.policy import Policy
from curious_agent.control.rollout import Rollout
from curious_agent.goals.modules import Hint, WorldSpec
from curious_agent.goals.rounds import States, Tasks, Weights
from curious_agent.runs.config import Config
from curious_agent.runs.world import Blueprint, World

Mode = Literal["simulate", "practise", "serve"]
"""Training in lock-step with a batch of worlds, training on a robot, or pursuing users' goals."""


class Briefing(BaseModel):
    config: Config
    blueprint: Blueprint
    spec: WorldSpec
    """With the length of a training episode."""
    hints: tuple[Hint, ...] = ()
    """Empty unless the agent is one that is told."""
    round: int = 0
    """The first one to play."""
    mode: Mode = "simulate"
    weight_shapes: dict[str, tuple[int, ...]] = {}

    @property
    def worlds(self) -> int:
        return self.config.worlds if self.mode == "simulate" else 1

    @property
    def states_per_action(self) -> int:
        """A robot hears from the policy at every control step, also while an action is held."""
        return 1 if self.mode == "simulate" else self.spec.hold

    def start(self, world: World, round: int) -> States:
        """Reset the worlds of practice. Those that depend on the steps play whole episodes."""
        world.trained_steps = round * world.count * self.spec.episode_steps * self.spec.hold
        return world.reset(round)

    def rollout(self, weights: Weights, tasks: Tasks) -> Rollout:
        policy = Policy(self.spec, weights.arrays)
        return Rollout(policy, tasks, self.config.exploration, self.config.seed)
