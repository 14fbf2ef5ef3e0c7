from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from curious_agent.control.replay import Replay
from curious_agent.control.settings import ReplaySettings
from curious_agent.goals.mirror import Mirror
from tests.toys import SPEC, episodes

EVEN = np.array([0.5, 0.5])


def labelled(numbers, puck_speed=1):
    """Episodes in which both points are at (episode number, step), and every goal at (-9, -9)."""
    grid = np.stack(np.meshgrid(numbers, np.arange(6), indexing="ij"), axis=-1)
    return episodes(
        np.concatenate([grid, grid * [1, puck_speed]], axis=-1),
        actions=grid[:, :-1],
        goals=np.full((len(numbers), 6, 2, 2), -9),
    )


def sample(added, odds=EVEN, spec=SPEC, curiosity=0, image=None, **settings):
    replay = Replay(spec, ReplaySettings(**settings), 2, mirror=image)
    for each in added:
        replay.store(each, np.full(each.pursued.shape, curiosity))
    rng = np.random.default_rng(0)
    return replay.sample(rng, rng.choice(2, 20_000, p=odds))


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


def test_a_later_outcome_comes_with_the_wait_for_it():
    drawn = sample([labelled([0])], [1, 0])
    ahead = np.where(
        drawn.goals[:, 0] == -9, np.inf, (drawn.goals - drawn.next_observations[:, :2])[:, 1]
    )
    assert np.array_equal(drawn.waits, ahead) and set(ahead) == {0, 1, 2, 3, 4, np.inf}
    for settings in ({"floors": False}, {"played_goals": 1}):
        assert np.isinf(sample([labelled([0])], **settings).waits).all()


def test_no_wait_is_known_for_a_goal_that_the_hand_was_never_clear_of():
    hand, puck = SPEC.modules
    spec = replace(SPEC, modules=(hand, replace(puck, hand=hand.coordinates, clearance=1)))
    drawn = sample([labelled([0])], spec=spec, future_goals=1)
    assert np.array_equal(np.isinf(drawn.waits), drawn.modules == 1)


@pytest.mark.parametrize(("off", "share"), [(0.2, 1), (0.65, 0.5), (0.93, 0.1), (1.1, 0)])
def test_a_goal_counts_as_met_less_often_towards_its_edge(off, share):
    still = episodes(np.zeros((1, 6, 4)), goals=np.zeros((1, 6, 2, 2)))
    still.goals[..., 0] = off * SPEC.tolerances
    drawn = sample([still], future_goals=0, margin=0.7)
    assert drawn.met.mean() == pytest.approx(share, abs=0.015)
    assert np.array_equal(drawn.rewards, drawn.met - 1.0)
    for own_rule in ({"dense": True}, {"bounds": ((-1, 1),) * 2}):
        assert sample([still], spec=replace(SPEC, **own_rule), future_goals=0).met.all() == (
            off < 1
        )


def test_every_other_sample_is_a_whole_mirror_image():
    signs = np.float32([1, -1, 1, -1])
    image = Mirror(np.arange(4), signs, np.float32([0, 50, 0, 50]), signs[:2])
    plain, mixed = (sample([labelled([0, 1], 2)], image=image, mirror=on) for on in (False, True))
    for name, expected in vars(plain).items():
        if expected.ndim == 2:
            expected[::2, 1::2] = 50 * (name != "actions") - expected[::2, 1::2]
        assert np.array_equal(getattr(mixed, name), expected)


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
    replay, total = Replay(SPEC, settings, 2), 0
    for count in counts:
        replay.store(labelled(range(total, total + count)), np.zeros((count, 5)))
        total += count
        state, replay = replay.state(), Replay(SPEC, settings, 2)
        replay.restore(state)
    drawn = replay.sample(np.random.default_rng(0), np.zeros(500, int))
    assert set(drawn.observations[:, 0]) == set(range(total)[-7:])


def test_moved_steps_come_from_after_the_outcome_began_to_move():
    played = labelled([0])
    played.observations[0, :, 3] = [0, 0, 0, 0, 1, 2]
    drawn = sample([played], moved_steps=1)
    assert set(drawn.observations[drawn.modules == 1, 1]) == {3, 4}


def test_without_hindsight_a_step_keeps_its_module_and_goal():
    aims = np.arange(10).reshape(1, 5, 2)
    played = replace(labelled([0]), pursued=np.array([[0, 0, 1, 1, 1]]), aims=aims)
    drawn = sample([played], hindsight=False)
    steps = drawn.observations[:, 1].astype(int)
    assert np.array_equal(drawn.modules, steps >= 2) and np.array_equal(drawn.goals, aims[0, steps])


def test_some_samples_keep_the_module_and_goal_that_they_were_played_for():
    played = replace(labelled([0]), aims=np.full((1, 5, 2), 77))
    drawn = sample([played], [0, 1], played_goals=0.2)
    assert np.array_equal(drawn.modules == 0, drawn.goals[:, 0] == 77)
    assert (drawn.modules == 0).mean() == pytest.approx(0.2, abs=0.02)


def test_an_offered_goal_is_the_one_of_its_step():
    played = labelled([0])
    played.goals[0, :, :, 0] = np.arange(6)[:, None]
    drawn = sample([played], future_goals=0)
    assert np.array_equal(drawn.goals[:, 0], drawn.observations[:, 1])


@pytest.mark.parametrize(("bounds", "drift"), [((), 3), (((-1, 1), (-1, 1)), 0)])
def test_any_goal_is_carried_along_like_the_offered_one_but_in_a_foreign_world(bounds, drift):
    played = labelled([0])
    played.goals[0, :, :, 0] = 3 * np.arange(6)[:, None]
    drawn = sample([played], [1, 0], replace(SPEC, bounds=bounds), future_goals=1)
    assert np.array_equal(drawn.next_goals, drawn.goals + np.array([drift, 0]))
    assert np.array_equal(drawn.next_goals[:, 0], -drift * drawn.waits)  # It ends up at x = 0.
    assert np.array_equal(drawn.met, drawn.waits == 0)


@pytest.mark.parametrize("hindsight", [True, False])
def test_padding_is_never_replayed_and_only_a_lost_episodes_last_step_is_fatal(hindsight):
    played = replace(labelled([0, 1]), lengths=np.array([2, 3]), lost=np.array([True, False]))
    drawn = sample([played], [1, 0], hindsight=hindsight, future_goals=1)
    steps = {(*place, fatal) for place, fatal in zip(drawn.actions, drawn.fatal, strict=True)}
    assert steps == {(0, 0, False), (0, 1, True), (1, 0, False), (1, 1, False), (1, 2, False)}
    assert (drawn.goals[:, 1] <= drawn.observations[:, 0] + 2).all()


def test_the_dense_reward_its_terminal_success_and_curiosity():
    observations = np.zeros((1, 6, 4))
    observations[0, :, 0] = [9, 2, 0.05, 0.0, 3, 3]  # The goal is at 0.
    settings = {"spec": replace(SPEC, dense=True), "curiosity": 0.5, "hindsight": False}
    drawn = sample([episodes(observations)], [1, 0], **settings)
    for start, reward, terminal in [(9, -0.6, False), (2, 9.985, False), (0.05, 110, True)]:
        row = np.flatnonzero(np.isclose(drawn.observations[:, 0], start))[0]
        assert drawn.rewards[row] == pytest.approx(reward + 0.5) and drawn.terminal[row] == terminal


def test_after_a_setback_a_module_favours_only_its_newest_episodes():
    replay, rng = (
        Replay(SPEC, ReplaySettings(capacity=25, moved_episodes=1), 2),
        np.random.default_rng(0),
    )
    for numbers in ([0, 1, 2], [3, 4, 5]):  # The ring of five wraps around.
        replay.store(labelled(numbers), np.zeros((3, 5)))
    replay.forget(np.array([False, True]), keep=2)
    drawn = replay.sample(rng, np.arange(2000) % 2)
    hand, puck = (set(drawn.observations[drawn.modules == module, 0]) for module in (0, 1))
    assert hand == {1, 2, 3, 4, 5} and puck == {4, 5}
