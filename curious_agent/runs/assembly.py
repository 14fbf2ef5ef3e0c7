"""From settings to the parts of an agent. Nothing else knows which agent is being run."""

from collections.abc import Callable

from curious_agent.control.all_goals import AllGoalsLearner
from curious_agent.control.hiro import HiroLearner
from curious_agent.control.learner import Learner
from curious_agent.goals.arrays import Arrays
from curious_agent.motivation.anchored import AnchoredSubGoals
from curious_agent.motivation.interest import (
    BanditInterest,
    Interest,
    ProgressInterest,
    ProportionalInterest,
    SoftmaxInterest,
)
from curious_agent.motivation.planner import GivenPlanner, Planner
from curious_agent.motivation.prerequisites import PrerequisitePlanner
from curious_agent.motivation.relational import RelationalSubGoals
from curious_agent.motivation.selector import Selector
from curious_agent.motivation.settings import SelectorSettings
from curious_agent.motivation.subgoals import GivenSubGoals, SubGoalGenerator
from curious_agent.motivation.surprise import Surprise
from curious_agent.motivation.timing import TimingPlanner
from curious_agent.neural.devices import choose_device
from curious_agent.runs.briefing import Briefing
from curious_agent.runs.world import World
from curious_agent.settings import own_class

INTERESTS: dict[str, Callable[[int, SelectorSettings], Interest]] = {
    "progress": ProgressInterest,
    "proportional": ProportionalInterest,
    "softmax": SoftmaxInterest,
    "bandit": BanditInterest,
}


def interest_class(rule: str) -> Callable[[int, SelectorSettings], Interest]:
    return INTERESTS.get(rule) or own_class(rule, ProportionalInterest)


def make_learner(run: Briefing, world: World) -> Learner:
    config = run.config
    flat = AllGoalsLearner if config.learner.networks == "all-goals" else Learner
    kind = HiroLearner if config.learner.algorithm == "hiro" else flat
    device = choose_device(config.device)
    return kind(
        run.spec, config.learner, config.replay, config.seed, world.judge, world.mirror, device
    )


def make_selector(run: Briefing, state: Arrays) -> Selector:
    """A new selector, or one that goes on from `state` if that is not empty."""
    spec, config, modules = run.spec, run.config, len(run.spec.modules)
    planners: dict[str, Callable[[], Planner]] = {
        "prerequisites": lambda: PrerequisitePlanner(modules, config.planner),
        "timing": lambda: TimingPlanner(modules, config.planner.exploration),
        "given": lambda: GivenPlanner(spec, run.hints),
        "none": lambda: GivenPlanner(spec, ()),
    }
    generators: dict[str, Callable[[], SubGoalGenerator]] = {
        "anchored": lambda: AnchoredSubGoals(spec),
        "relational": lambda: RelationalSubGoals(spec, config.seed),
        "given": lambda: GivenSubGoals(spec, run.hints),
        "random": lambda: GivenSubGoals(spec, ()),
    }
    selector = Selector(
        spec=spec,
        interest=interest_class(config.selector.rule)(modules, config.selector),
        planner=planners[config.planner.graph](),
        generator=generators[config.planner.sub_goals](),
        surprise=Surprise(spec, config.surprise, config.seed),
        self_evaluations=config.selector.self_evaluations,
        follows_plans=config.planner.follow,
        seed=config.seed,
    )
    if state:
        selector.restore(state)
    return selector
