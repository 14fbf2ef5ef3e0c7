"""What the policy, the selector and the world must know to join a run."""

from pydantic import BaseModel

from curious_agent.control.policy import Policy
from curious_agent.control.rollout import Rollout
from curious_agent.goals.arrays import Arrays
from curious_agent.goals.modules import Hint, WorldSpec
from curious_agent.goals.rounds import Tasks, Weights
from curious_agent.motivation.planner import GivenPlanner
from curious_agent.motivation.selector import Selector
from curious_agent.motivation.subgoals import GivenSubGoals
from curious_agent.runs.config import Config


class Briefing(BaseModel):
    config: Config
    spec: WorldSpec
    """With the length of a training episode."""
    hints: tuple[Hint, ...]
    round: int
    """The first one to play: 0, unless the run is resumed."""

    def selector(self, state: Arrays | None = None) -> Selector:
        """A new selector, or one that goes on from `state`."""
        spec, settings = self.spec, self.config.selector
        hints = self.hints if settings.planner == "given" else ()
        planner, generator = GivenPlanner(spec, hints), GivenSubGoals(spec, hints)
        selector = Selector(spec, settings, planner, generator, self.config.seed)
        if state:
            selector.restore(state)
        return selector

    def rollout(self, weights: Weights, tasks: Tasks) -> Rollout:
        policy = Policy(self.spec, weights.arrays)
        return Rollout(policy, tasks, self.config.exploration, self.config.seed)
