"""What the policy, the selector and the world must know to join a run."""

from pydantic import BaseModel

from curious_agent.control.policy import Policy
from curious_agent.control.rollout import Rollout
from curious_agent.goals.modules import Hint, WorldSpec
from curious_agent.goals.rounds import Tasks, Weights
from curious_agent.runs.config import Config


class Briefing(BaseModel):
    config: Config
    spec: WorldSpec
    """With the length of a training episode."""
    hints: tuple[Hint, ...]
    """Empty unless the agent is one that is told."""
    round: int
    """The first one to play: 0, unless the run is resumed."""

    def rollout(self, weights: Weights, tasks: Tasks) -> Rollout:
        policy = Policy(self.spec, weights.arrays)
        return Rollout(policy, tasks, self.config.exploration, self.config.seed)
