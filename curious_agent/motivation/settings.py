"""Settings of the choice of tasks."""

from typing import Annotated, Literal

from pydantic import Field

from curious_agent.settings import Settings, Share, built_in_or_own


class SelectorSettings(Settings):
    rule: Annotated[str, built_in_or_own("progress", "proportional", "softmax", "bandit")] = (
        "progress"
    )
    """`progress` with surprise; CURIOUS's `proportional` or `softmax`; CWYC's `bandit`; a class."""
    temperature: float = Field(default=0.05, gt=0)
    """Of `softmax`: the lead in progress that makes a module e times as likely as another."""
    uniform_share: Share = 0.2
    """Share of the odds that is spread evenly over the modules. 1 makes the choice uniform."""
    window: int = Field(default=24, ge=1, le=100_000)
    """Outcomes of a module over which its competence is measured."""
    self_evaluations: Share = 0.2
    """Share of episodes played without noise, to measure competence. With 0, all episodes do."""
    surprise_weight: float = Field(default=0.1, ge=0)
    """How much a surprise counts beside progress."""


class PlannerSettings(Settings):
    graph: Literal["prerequisites", "timing", "given", "none"] = "prerequisites"
    """Learned from what moves first, learned from how soon tasks are solved, or the scene's."""
    exploration: Share = 0.2
    """Chance of trying another predecessor than the best."""
    candidates: int = Field(default=3, ge=1)
    """Predecessors of each module that `prerequisites` keeps trying."""
    sub_goals: Literal["anchored", "relational", "given", "random"] = "anchored"
    """Fitted in closed form, learned as in CWYC, the scene's, or drawn like goals."""
    follow: bool = False
    """The trained policy follows its plans too. Otherwise they only guide exploration."""


class SurpriseSettings(Settings):
    enabled: bool = True
    """Without it nothing is ever surprising."""
    signal: Annotated[str, built_in_or_own("forward", "bayesian")] = "forward"
    """A `forward` model's error, `bayesian` surprise under a CVAE, or a class of your own."""
    warm_up: int = Field(default=0, ge=0)
    """Rounds at the start in which nothing is."""
    threshold: float = Field(default=3, ge=0)
    """Standard deviations by which a surprising prediction error exceeds the mean one."""
    min_deviation: float = Field(default=0.02, gt=0)
    """A floor on that deviation, as a share of the module's tolerance."""
    layers: int = Field(default=2, ge=1, le=16)
    """Hidden layers of the forward model. The CVAE has one in each half."""
    width: int = Field(default=64, ge=1, le=4096)
    """Units in each of them."""
    updates: int = Field(default=16, ge=1, le=10_000)
    """Of the model in each round, on 128 samples each."""
    memory: int = Field(default=4000, ge=1, le=1_000_000)
    """Transitions that it learns from."""
    reward: Literal["none", "surprise", "error"] = "none"
    """An intrinsic reward for the learner: 1 for a surprising step, or the prediction error."""
    reward_weight: float = Field(default=1, ge=0)
    """Its weight."""
