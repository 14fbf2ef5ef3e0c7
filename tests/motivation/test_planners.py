from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from curious_agent.motivation.history import Leg
from curious_agent.motivation.planner import best_plan
from curious_agent.motivation.prerequisites import PrerequisitePlanner
from curious_agent.motivation.settings import PlannerSettings
from curious_agent.motivation.timing import TimingPlanner
from tests.motivation.histories import BALL, HAND, LINE, STICK, history

ABLE = np.ones(3)


def test_a_history_tells_the_legs_that_were_reached_and_when_they_were_solved():
    whole = history((HAND, STICK, BALL, BALL), hand_overs=(2, 5), moves={BALL: 8})
    assert list(whole.legs()) == [
        Leg(0, HAND, None, 0, 2),
        Leg(0, STICK, HAND, 2, 5),
        Leg(0, BALL, STICK, 5, 8),
    ]
    assert whole.onsets.tolist() == [[11, 11, 8]]
    stuck = history((HAND, STICK, BALL), hand_overs=(2,))
    assert list(stuck.legs()) == [Leg(0, HAND, None, 0, 2), Leg(0, STICK, HAND, 2, None)]


def test_a_goal_that_is_lost_again_counts_only_where_success_ends_an_episode():
    lost = history(moves={HAND: 3})
    lost.episodes.observations[0, -1] = 0
    assert not lost.successes[0]
    assert replace(lost, spec=replace(LINE, ends_on_success=True)).successes[0]


def test_the_best_plan_runs_back_to_the_start_and_never_loops():
    assert best_plan(np.array([[0, 0.2, 0.8], [0, 1, 0], [0, 0.6, 0.4]]), 0) == [1, 2, 0]
    assert best_plan(np.array([[0, 1], [1, 0]]), 0) == [1, 0]
    assert best_plan(np.ones((2, 2)), 1) == [1]


def test_the_timing_graph_by_hand():
    planner = TimingPlanner(3, exploration=0)
    planner.observe(history((HAND, BALL), (2,), surprises=[(1, STICK)]), ABLE)
    planner.observe(history((HAND, BALL), (2,), moves={BALL: 4}), ABLE)
    values = np.full((3, 3), 1e-4)
    values[BALL, HAND] += 1 - (1 + 1 + 0.4) / 3  # The first 1 is the failure that edges start with.
    values[STICK, HAND] += 1e-3 * 0.99
    assert planner.graph() == pytest.approx(values / values.sum(axis=1, keepdims=True))


def test_the_timing_planner_is_epsilon_greedy():
    planner, rng = TimingPlanner(3, exploration=0.3), np.random.default_rng(0)
    planner.observe(history((HAND,), moves={HAND: 1}), ABLE)
    planner.observe(history((HAND, BALL), (1,), moves={BALL: 2}), ABLE)
    planner.observe(history((BALL,), moves={BALL: 6}), ABLE)
    plans = Counter(tuple(planner.plan(BALL, rng)) for _ in range(3000))
    assert plans[BALL,] / 3000 == pytest.approx(0.3 * 0.2 / (0.4 + 0.2), abs=0.02)
    assert plans[HAND, BALL] / 3000 == pytest.approx(0.9, abs=0.02)


def prerequisites(*histories, competence=ABLE):
    planner = PrerequisitePlanner(3, PlannerSettings())
    for each in histories:
        planner.observe(each, competence)
    return planner


def test_a_module_comes_after_the_last_of_those_that_nearly_always_move_before_it():
    usual, odd = history(moves={HAND: 1, STICK: 3, BALL: 6}, copies=19), history(moves={BALL: 2})
    graph = prerequisites(odd, usual).graph()
    assert graph == pytest.approx(np.array([[1, 0, 0], [1, 0, 0], [0, 0.95, 0]]))


def test_what_moves_by_itself_is_never_a_prerequisite():
    planner = prerequisites(history(moves={HAND: 1, STICK: 3, BALL: 6}), competence=np.eye(3)[HAND])
    assert best_plan(planner.graph(), BALL) == [HAND, BALL]


def test_a_module_that_never_moved_is_tried_after_each_skill():
    planner, rng = prerequisites(history(moves={HAND: 1, STICK: 3})), np.random.default_rng(0)
    plans = {tuple(planner.plan(BALL, rng)) for _ in range(50)}
    assert plans == {(HAND, BALL), (HAND, STICK, BALL)}


def test_only_a_few_candidates_are_tried_among_dozens_of_modules():
    planner, rng = PrerequisitePlanner(40, PlannerSettings()), np.random.default_rng(0)
    state = planner.state()
    state["memory.controlled"][:] = True
    state["memory.shares"][0, [5, 6, 7, 8]] = 0.8, 0.7, 0.6, 0.5
    planner.restore(state)
    assert {planner.plan(0, rng)[0] for _ in range(100)} == {5, 6, 7}


@pytest.mark.parametrize("kind", ["timing", "prerequisites"])
def test_a_wrong_early_edge_is_corrected(kind):
    """The ball needs only the hand, but its first successes happen to go by way of the stick."""

    def play(plan):
        if plan == [BALL]:
            return history(plan, moves={HAND: 1})
        moves = {module: 1 + 3 * stage for stage, module in enumerate(plan[-3:])}
        return history(plan[-3:], hand_overs=list(moves.values())[:-1], moves=moves)

    planner = TimingPlanner(3, 0.2) if kind == "timing" else prerequisites()
    for plan in [[HAND]] + [[HAND, STICK, BALL]] * 5:
        planner.observe(play(plan), ABLE)
    assert best_plan(planner.graph(), BALL) == [HAND, STICK, BALL]
    rng = np.random.default_rng(0)
    for episode in range(200):
        # The paper's planner explores in proportion to value, so it needs one lucky success.
        lucky = kind == "timing" and episode == 0
        planner.observe(play([HAND, BALL] if lucky else planner.plan(BALL, rng)), ABLE)
    assert best_plan(planner.graph(), BALL) == [HAND, BALL]


def test_a_success_that_only_a_foreign_world_saw_is_timed_at_the_end():
    unmet = history((HAND,))
    episodes = replace(unmet.episodes, succeeded=np.array([True]))
    reported = replace(unmet, spec=replace(LINE, bounds=((-1, 1),)), episodes=episodes)
    assert not reported.met.any()
    assert list(reported.legs()) == [Leg(0, HAND, None, 0, 10)]
