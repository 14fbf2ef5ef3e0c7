import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from curious_agent.goals.modules import Hint
from curious_agent.motivation.influence import Influence
from curious_agent.motivation.interest import (
    BanditInterest,
    ProgressInterest,
    ProportionalInterest,
    SoftmaxInterest,
)
from curious_agent.motivation.progress import LearningProgress, mixed_odds
from curious_agent.motivation.settings import SelectorSettings
from curious_agent.runs.assembly import make_selector
from curious_agent.runs.briefing import Briefing
from curious_agent.runs.config import resolve
from tests.motivation.histories import BALL, HAND, STICK, history
from tests.toys import SPEC, episodes, states


def progress_of(histories, window):
    progress = LearningProgress(len(histories), window)
    for module, outcomes in enumerate(histories):
        progress.record(np.full(len(outcomes), module), np.array(outcomes, dtype=bool))
    return progress


def test_competence_progress_and_odds_by_hand():
    learning = [1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 1]  # The first three have left both windows.
    forgetting = [0, 1, 1, 1, 0]  # Too few for full windows: two against two.
    progress = progress_of([learning, forgetting, [1] * 9, [0, 1]], window=4)
    assert progress.competence() == pytest.approx([1, 0.5, 1, 0])
    assert progress.progress() == pytest.approx([0.375, 0.25, 0, 0])
    assert mixed_odds(progress.progress(), 0.4) == pytest.approx([0.1 + 0.36, 0.1 + 0.24, 0.1, 0.1])


def test_without_progress_the_odds_are_even():
    assert mixed_odds(progress_of([[1] * 9, [0] * 9], window=4).progress(), 0.4).tolist() == [
        0.5,
        0.5,
    ]


@given(st.lists(st.lists(st.booleans(), max_size=20), min_size=1, max_size=5), st.floats(0, 1))
def test_odds_sum_to_one_and_starve_no_module(histories, uniform_share):
    odds = mixed_odds(progress_of(histories, window=3).progress(), uniform_share)
    assert odds.sum() == pytest.approx(1) and odds.min() >= uniform_share / len(odds) - 1e-12


def test_the_last_trace_of_a_surprise_still_gives_proper_odds():
    assert mixed_odds(np.array([5e-324, 0]), 0.2) == pytest.approx([0.9, 0.1])


def test_surprise_starts_a_module_off_and_wears_off():
    interest = ProgressInterest(3, SelectorSettings(uniform_share=0.3))
    interest.observe(history(surprises=[(1, STICK), (2, BALL)], copies=5), np.zeros(5, bool))
    interest.observe(history(surprises=[(1, STICK)], copies=5), np.zeros(5, bool))
    assert interest.odds() == pytest.approx([0.1, 0.1 + 0.7 / 3, 0.1 + 1.4 / 3])


def test_influence_is_how_much_more_often_a_thing_moves_when_it_is_chosen():
    """The stick moves when it is chosen, and the ball drifts all the time."""
    influence, interest = Influence(3), ProgressInterest(3, SelectorSettings(uniform_share=0.3))
    for plan, moves in [(BALL, {BALL: 1}), (STICK, {STICK: 1, BALL: 1})]:
        influence.observe(history((plan,), moves=moves, copies=9))
        interest.observe(history((plan,), moves=moves, copies=9), np.zeros(9, bool))
    assert influence.strengths() == pytest.approx([0, 9 / 10 - 1 / (0.9 * 9 + 1), 0])
    assert interest.odds() == pytest.approx([0.1, 0.8, 0.1])


@pytest.mark.parametrize(
    ("rule", "shares"),
    [
        (ProportionalInterest, [1, 0, 0]),
        (SoftmaxInterest, np.array([np.e**2, 1, 1]) / (np.e**2 + 2)),
    ],
)
def test_both_rules_of_curious_by_hand(rule, shares):
    interest = rule(3, SelectorSettings(window=2, uniform_share=0.4, temperature=0.25))
    interest.observe(history((STICK,), surprises=[(1, BALL)]), np.ones(1, bool))
    for moves in ({}, {HAND: 1}):
        interest.observe(history(moves=moves, copies=2), np.ones(2, bool))
    assert interest.progress().tolist() == [0.5, 0, 0]
    assert interest.odds() == pytest.approx(0.4 / 3 + 0.6 * np.array(shares))


def test_the_bandit_by_hand():
    bandit = BanditInterest(3, SelectorSettings(window=10, uniform_share=0.06))
    bandit.observe(history(moves={HAND: 1}, surprises=[(1, BALL)], copies=2), np.ones(2, bool))
    assert bandit.competence().tolist() == bandit.progress().tolist() == [0.2, 0, 0]
    bandit.observe(history((STICK,)), np.ones(1, bool))
    values = np.array([0.9 * 0.1, 0, 0.9 * 0.01 + 0.01 * 0.99]) + 0.1
    assert bandit.odds() == pytest.approx(0.02 + 0.94 * values / values.sum())


HINTS = [Hint("puck", after="hand", anchor=(2, 3), offset=(0.5, 0.0))]
FIRST = states(np.tile([0.0, 0, 2, 3], (4000, 1)), np.tile([[4.0, 5], [6, 7]], (4000, 1, 1)))


def selector(**planner):
    values = {"selector": {"window": 2, "self_evaluations": 0.25}, "planner": planner}
    config = resolve(values | {"agent": "oracle", "surprise": {"enabled": False}})
    briefing = Briefing.model_construct(config=config, spec=SPEC, hints=HINTS)
    return make_selector(briefing, {})


def outcomes_for_puck(successes, self_evaluation):
    observations = np.zeros((4, 6, 4))  # The goal is at 0, and so is every step but the last.
    observations[:, -1, 2] = np.logical_not(successes)
    return episodes(
        observations, plans=np.ones((4, 1), int), self_evaluation=np.full(4, self_evaluation)
    )


def test_only_self_evaluations_count_and_only_their_last_step():
    assert selector().observe(outcomes_for_puck([0, 0, 1, 1], False)).odds.tolist() == [0.5, 0.5]
    report = selector().observe(outcomes_for_puck([0, 0, 1, 1], True))
    assert report.competence.tolist() == [0, 1] and report.odds == pytest.approx([0.1, 0.9])


def test_practice_follows_progress_and_self_evaluation_does_not_also_after_a_restore():
    restored = selector()
    restored.restore(selector().observe(outcomes_for_puck([0, 0, 1, 1], True)).state)
    tasks = restored.choose(FIRST)
    assert tasks.self_evaluation.mean() == pytest.approx(0.25, abs=0.03)
    assert tasks.modules[~tasks.self_evaluation].mean() == pytest.approx(0.9, abs=0.03)
    assert tasks.modules[tasks.self_evaluation].mean() == pytest.approx(0.5, abs=0.04)


def test_practice_goes_by_the_hinted_sub_goal_and_self_evaluation_goes_straight():
    tasks = selector().choose(FIRST)
    planned = (tasks.modules == 1) & ~tasks.self_evaluation
    assert (tasks.plans[planned] == [0, 1]).all()
    assert (tasks.goals[planned] == [[2.5, 3], [6, 7]]).all()
    assert (tasks.gains[planned, 0] == [[0, 0, 1, 0], [0, 0, 0, 1]]).all()
    assert (tasks.plans[~planned] == tasks.modules[~planned, None]).all()
    assert (tasks.goals[tasks.modules == 0] == [4, 5]).all()
    assert not tasks.gains[~planned].any() and not tasks.gains[:, -1].any()


def test_random_sub_goals_are_drawn_like_goals():
    tasks = selector(sub_goals="random").choose(FIRST)
    assert (tasks.goals[tasks.plans == 0] == [4, 5]).all() and [0, 1] in tasks.plans.tolist()


def test_a_policy_that_follows_plans_is_self_evaluated_with_them():
    tasks = selector(follow=True).choose(FIRST)
    assert (tasks.plans[tasks.self_evaluation, 0] == 0).all()


def test_a_setback_is_a_fall_that_bad_luck_would_not_explain():
    """With windows of 24, that is 3.5 / sqrt(48) = 0.505, or 13 more failures."""
    fell, dipped, rose = [1] * 35 + [0] * 13, [1] * 36 + [0] * 12, [0] * 24 + [1] * 24
    too_few = [1] * 4 + [0] * 4
    setbacks = progress_of([fell, dipped, rose, too_few], window=24).setbacks()
    assert setbacks.tolist() == [True, False, False, False]
