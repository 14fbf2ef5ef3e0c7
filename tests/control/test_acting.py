"""The encoder, the policy and a rollout."""

import numpy as np
import pytest
import torch

from curious_agent import CuriousError
from curious_agent.control.ddpg import DDPG
from curious_agent.control.encoder import Normaliser, encode, input_size
from curious_agent.control.policy import Policy
from curious_agent.control.rollout import Rollout
from curious_agent.control.settings import ExplorationSettings, LearnerSettings
from curious_agent.goals.arrays import prefixed
from curious_agent.goals.rounds import States, Tasks
from tests.toys import SPEC

SCALES = {"mean": np.float32([1, 1, 2, 2]), "deviation": np.float32([2, 2, 4, 0.1])}


def test_the_normaliser_pools_its_batches_and_floors_the_deviation():
    normaliser = Normaliser(2)
    normaliser.update(np.array([[[1.0, 5], [1, 5]]]))
    normaliser.update(np.array([[7.0, 5], [7, 5]]))
    assert normaliser.scales()["mean"] == pytest.approx([4, 5])
    assert normaliser.scales()["deviation"] == pytest.approx([3, 0.01])


def test_only_the_active_slot_is_filled():
    observations = np.array([[3, 1, 4, 3]] * 2)
    inputs = encode(SPEC, SCALES, observations, np.array([0, 1]), np.array([[3.2, 0.6], [4.4, 2]]))
    state = [1, 0, 0.5, 5]  # The last is clipped from 10.
    assert inputs[0] == pytest.approx([*state, 1.1, -0.2, 1, -2, 1, 0, 0, 0, 0, 0])
    assert inputs[1] == pytest.approx([*state, 0, 0, 0, 0, 0, 0.6, 0, 1, -2.5, 1])


@pytest.fixture
def ddpg():
    return DDPG(input_size(SPEC), 2, LearnerSettings(precision="float32"), np.random.default_rng(0))


@pytest.fixture
def policy(ddpg):
    return Policy(SPEC, prefixed("scales", SCALES) | ddpg.actor_weights())


def test_the_policy_is_the_actor_for_one_observation_or_a_batch(ddpg, policy):
    observations, goals = np.split(np.random.default_rng(1).normal(size=(3, 6)), [4], axis=1)
    inputs = encode(SPEC, SCALES, observations, np.ones(3, int), goals)
    expected = ddpg.actor.forward(torch.from_numpy(inputs)).tanh().numpy()
    assert policy.act(observations, "puck", goals) == pytest.approx(expected, abs=1e-5)
    assert policy.act(observations, "puck", goals[1])[1] == pytest.approx(expected[1], abs=1e-5)
    assert policy.act(list(observations[2]), "puck", goals[2]) == pytest.approx(
        expected[2], abs=1e-5
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0] * 3, "hand", [0, 0]), "observation must be 4 numbers"),
        (({"observation": [0] * 4}, "hand", [0, 0]), "got a dict"),
        (([0] * 4, "hnd", [0, 0]), "did you mean 'hand'"),
        (([0] * 4, "hand", [0, np.nan]), "goal has a value that is not finite"),
        (([[0] * 4] * 3, "hand", [[0, 0]] * 2), "one goal for each observation"),
    ],
)
def test_the_policy_names_bad_input(policy, arguments, message):
    with pytest.raises(CuriousError, match=message):
        policy.act(*arguments)


class Recorder:
    """A policy that stands still, and notes what it was asked for."""

    spec = SPEC

    def __init__(self):
        self.asked = []

    def actions(self, observations, modules, goals):
        self.asked.append((modules, goals))
        return np.zeros((len(modules), 2))


def roll(observations, worlds=1, self_evaluation=False, failed=(), **settings):
    """The plan: bring the hand to the puck, wherever that goes; then the puck to (7, 7)."""
    gains = np.zeros((worlds, 2, 2, 4))
    gains[:, 0, :, 2:] = np.eye(2)
    goals = np.tile([observations[0][2:], [7, 7]], (worlds, 1, 1))
    tasks = Tasks(0, np.tile([0, 1], (worlds, 1)), goals, gains, np.full(worlds, self_evaluation))
    policy = Recorder()
    rollout = Rollout(policy, tasks, ExplorationSettings(**settings), seed=0)
    lost = np.isin(np.arange(worlds), failed)
    for step, row in enumerate(observations):
        answer = rollout.answer(States(0, step, np.tile(row, (worlds, 1)), goals, lost))
    return policy.asked, answer


APART = [[0, 0, 1, 1]] * 6


def test_a_sub_goal_follows_the_scene_until_it_is_met_and_is_never_gone_back_to():
    path = [[0, 0, 1, 1], [0, 0, 2, 1], [1.92, 1, 2, 1], [1.95, 1, 2, 1], [0, 0, 2, 1], APART[0]]
    asked, _ = roll(path, guidance=1, hand_over=0.6)
    assert [modules[0] for modules, _ in asked] == [0, 0, 0, 1, 1]
    assert [goals[0].tolist() for _, goals in asked] == [[1, 1], [2, 1], [2, 1], [7, 7], [7, 7]]


def test_the_shares_of_guided_and_random_steps():
    asked, played = roll(APART, worlds=1000, guidance=0.6, noise=0, random_actions=0.2)
    assert np.mean([modules == 0 for modules, _ in asked]) == pytest.approx(0.6, abs=0.03)
    assert played.actions.any(axis=2).mean() == pytest.approx(0.2, abs=0.03)
    _, played = roll(APART, worlds=1000, noise=0.2, random_actions=0)
    assert played.actions.std() == pytest.approx(0.2, abs=0.01)


def test_a_self_evaluation_has_no_noise():
    assert not roll(APART, worlds=20, self_evaluation=True)[1].actions.any()


def test_a_failed_worlds_episode_is_left_out():
    whole, partial = (roll(APART, worlds=3, failed=failed)[1] for failed in ([], [1]))
    assert whole.observations.shape == (3, 6, 4) and partial.observations.shape == (2, 6, 4)
    assert np.array_equal(partial.actions, whole.actions[[0, 2]])
