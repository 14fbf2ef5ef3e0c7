import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from curious_agent.control.replay import Replay
from curious_agent.control.settings import ReplaySettings
from tests.toys import SPEC, episodes

EVEN = np.array([0.5, 0.5])


def labelled(numbers, puck_speed=1):
    """Episodes in which both points are at (episode number, step), and every goal at (-9, -9)."""
    grid = np.stack(np.meshgrid(numbers, np.arange(6), indexing="ij"), axis=-1)
    return episodes(
        np.concatenate([grid, grid * [1, puck_speed]], axis=-1),
        actions=grid[:, :-1],
        goals=np.full((len(numbers), 2, 2), -9),
    )


def sample(added, odds=EVEN, **settings):
    replay = Replay(SPEC, ReplaySettings(**settings))
    for each in added:
        replay.add(each)
    return replay.sample(np.random.default_rng(0), 20_000, odds)


def test_a_transition_is_one_whole_step_and_the_last_step_is_among_them():
    drawn = sample([labelled([0, 1, 2])])
    assert np.array_equal(drawn.next_observations - drawn.observations, [[0, 1, 0, 1]] * 20_000)
    assert np.array_equal(drawn.actions, drawn.observations[:, :2])
    assert set(drawn.observations[:, 1]) == {0, 1, 2, 3, 4}


def test_goals_come_from_later_in_the_episode_and_rewards_follow_them():
    drawn = sample([labelled([0, 1, 2])], future_goals=0.7)
    hindsight = drawn.goals[:, 0] != -9
    assert hindsight.mean() == pytest.approx(0.7, abs=0.02)
    ahead = (drawn.goals - drawn.observations[:, :2])[hindsight]
    assert not ahead[:, 0].any() and set(ahead[:, 1]) == {1, 2, 3, 4, 5}
    assert np.array_equal(drawn.rewards[hindsight], np.where(ahead[:, 1] == 1, 0, -1))
    assert (drawn.rewards[~hindsight] == -1).all()


def test_modules_are_substituted_by_the_odds_with_their_own_outcomes():
    drawn = sample([labelled([0], puck_speed=100)], np.array([0.1, 0.9]), future_goals=1)
    assert drawn.modules.mean() == pytest.approx(0.9, abs=0.02)  # All were played for module 0.
    assert np.array_equal(drawn.goals[:, 1] >= 100, drawn.modules == 1)


def test_a_module_favours_episodes_that_moved_its_outcome():
    drawn = sample([labelled(range(9), puck_speed=0), labelled([9])], moved_episodes=0.7)
    from_last = drawn.observations[:, 0] == 9
    assert from_last[drawn.modules == 1].mean() == pytest.approx(0.7 + 0.3 / 10, abs=0.02)
    assert from_last[drawn.modules == 0].mean() == pytest.approx(1 / 10, abs=0.02)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=6).filter(any))
def test_the_ring_keeps_the_newest_episodes_through_restores(counts):
    settings = ReplaySettings(capacity=7 * 5)
    replay, total = Replay(SPEC, settings), 0
    for count in counts:
        replay.add(labelled(range(total, total + count)))
        total += count
        state, replay = replay.state(), Replay(SPEC, settings)
        replay.restore(state)
    drawn = replay.sample(np.random.default_rng(0), 500, EVEN)
    assert set(drawn.observations[:, 0]) == set(range(total)[-7:])
