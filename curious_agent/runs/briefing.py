"""What the policy, the selector and the world must know to join a run."""

from pydantic import BaseModel

from curious_agent.control.policy import Policy
from curious_agent.control.rollout import Rollout
from curious_agent.goals.modules import Hint, WorldSpec
from curious_agent.goals.rounds import States, Tasks, Weights
from curious_agent.runs.config import Config
from curious_agent.runs.world import Blueprint, World


class Briefing(BaseModel):
    config: Config
    blueprint: Blueprint
    spec: WorldSpec
    """With the length of a training episode."""
    hints: tuple[Hint, ...]
    """Empty unless the agent is one that is told."""
    round: int
    """The first one to play: 0, unless the run is resumed."""

    def start(self, world: World, round: int) -> States:
        """Reset the worlds of practice. Those that depend on the steps play whole episodes."""
        world.trained_steps = round * world.count * self.spec.episode_steps * self.spec.hold
        return world.reset(round)

    def rollout(self, weights: Weights, tasks: Tasks) -> Rollout:
        policy = Policy(self.spec, weights.arrays)
        return Rollout(policy, tasks, self.config.exploration, self.config.seed)
