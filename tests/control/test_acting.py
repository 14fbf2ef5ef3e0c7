"""The encoder, the policy and a rollout."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from curious_agent import CuriousError
from curious_agent.control.actors import Experts
from curious_agent.control.ddpg import DDPG
from curious_agent.control.encoder import Encoder, input_size
from curious_agent.control.policy import Policy
from curious_agent.control.rollout import Rollout
from curious_agent.control.settings import ExplorationSettings, LearnerSettings
from curious_agent.goals.arrays import prefixed
from curious_agent.goals.rounds import Tasks
from curious_agent.neural.normaliser import Normaliser
from tests.toys import SPEC, states

SCALES = {"mean": np.float32([1, 1, 2, 2]), "deviation": np.float32([2, 2, 4, 0.1])}
SCALES["offsets"] = np.array([0.5])


def test_the_normaliser_pools_its_batches_and_floors_the_deviation():
    normaliser = Normaliser(2)
    normaliser.update(np.array([[[1.0, 5], [1, 5]]]))
    normaliser.update(np.array([[7.0, 5], [7, 5]]))
    assert normaliser.scales()["mean"] == pytest.approx([4, 5])
    assert normaliser.scales()["deviation"] == pytest.approx([3, 0.01])


def test_only_the_active_slot_is_filled():
    observations = np.array([[3, 1, 4, 5]] * 2)
    inputs = Encoder(SPEC, SCALES, np.array([0, 1]))(observations, np.array([[3.2, 0.6], [4.4, 4]]))
    state, nothing = [0.2, 0, 0.1, 5], [0, 0]  # The 5 is clipped from 6.
    hand, puck = [0.22, -0.04, 1, -2, 1], [0.12, 4, 1, -2.5, 1]
    assert inputs[0] == pytest.approx([*state, 1, -2, *nothing, 0, 0, 5, 5, *hand, *[0] * 5])
    to_hand = [-2.5, -5]  # Over two tolerances, and clipped.
    assert inputs[1] == pytest.approx([*state, 1, -2.5, *nothing, *to_hand, *[0] * 7, *puck])


def test_an_outcome_one_tolerance_away_is_nearby():
    inputs = Encoder(SPEC, SCALES, np.array([0]))(np.array([[3, 1, 3.1, 1]]), np.zeros((1, 2)))
    assert inputs[0, 6:8] == pytest.approx([4 * np.exp(-1 / 2.5**2), 0])


@pytest.fixture
def ddpg():
    return DDPG(input_size(SPEC), 2, LearnerSettings(precision="float32"), np.random.default_rng(0))


@pytest.fixture
def policy(ddpg):
    return Policy(SPEC, prefixed("scales", SCALES) | prefixed("actor.0", ddpg.actor_weights()))


def test_the_policy_is_the_actor_for_one_observation_or_a_batch(ddpg, policy):
    observations, goals = np.split(np.random.default_rng(1).normal(size=(3, 6)), [4], axis=1)
    inputs = Encoder(SPEC, SCALES, np.ones(3, int))(observations, goals)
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
        (({"observation": [0] * 4}, "hand"), "a dict with 'desired_goal', or else a goal"),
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

    def actor(self):
        return self

    def step(self, observations, aims, noise):
        self.asked.append((aims.modules, aims.goals))
        return noise(np.zeros((len(observations), 2)), None)


def roll(observations, worlds=1, self_evaluation=False, failed=(), drift=0, **settings):
    """The plan: bring the hand to the puck, wherever that goes; then the puck to (7, 7)."""
    gains = np.zeros((worlds, 2, 2, 4))
    gains[:, 0, :, 2:] = np.eye(2)
    goals = np.tile([observations[0][2:], [7, 7]], (worlds, 1, 1))
    tasks = Tasks(0, np.tile([0, 1], (worlds, 1)), goals, gains, np.full(worlds, self_evaluation))
    policy = Recorder()
    rollout = Rollout(policy, tasks, ExplorationSettings(**settings), seed=0)
    for step, row in enumerate(observations):
        answer = rollout.answer(
            states(np.tile(row, (worlds, 1)), goals + drift * step, step, failed)
        )
    return policy.asked, answer


APART = [[0, 0, 1, 1]] * 6


def test_a_sub_goal_follows_the_scene_until_it_is_met_and_is_never_gone_back_to():
    path = [[0, 0, 1, 1], [0, 0, 2, 1], [1.92, 1, 2, 1], [1.95, 1, 2, 1], [0, 0, 2, 1], APART[0]]
    asked, _ = roll(path, guidance=1, hand_over=0.6)
    assert [modules[0] for modules, _ in asked] == [0, 0, 0, 1, 1]
    assert [goals[0].tolist() for _, goals in asked] == [[1, 1], [2, 1], [2, 1], [7, 7], [7, 7]]


def test_the_final_goal_is_the_one_that_the_world_offers_now():
    asked, played = roll(APART, drift=1, guidance=0)
    assert [goals[0, 0] for _, goals in asked] == [7, 8, 9, 10, 11]
    assert played.goals[0, :, 1, 0].tolist() == [7, 8, 9, 10, 11, 12]


def test_the_shares_of_guided_and_random_steps():
    asked, played = roll(APART, worlds=1000, guidance=0.6, noise=0, random_actions=0.2)
    assert np.mean([modules == 0 for modules, _ in asked]) == pytest.approx(0.6, abs=0.03)
    assert played.actions.any(axis=2).mean() == pytest.approx(0.2, abs=0.03)
    _, played = roll(APART, worlds=1000, noise=0.2, random_actions=0)
    assert played.actions.std() == pytest.approx(0.2, abs=0.01)


def test_noise_keeps_its_size_and_persists_from_step_to_step():
    settings = {"noise": 0.1, "persistence": 0.6, "random_actions": 0}
    noise = roll([[0, 0, 1, 2]] * 6, worlds=5000, **settings)[1].actions[..., 0]
    assert noise.std(axis=0) == pytest.approx(0.1, abs=0.005)
    assert np.corrcoef(noise.T)[0, :3] == pytest.approx([1, 0.6, 0.36], abs=0.04)


def test_a_self_evaluation_has_no_noise():
    assert not roll(APART, worlds=20, self_evaluation=True)[1].actions.any()


def test_a_failed_worlds_episode_is_left_out():
    whole, partial = (roll(APART, worlds=3, failed=failed)[1] for failed in ([], [1]))
    assert whole.observations.shape == (3, 6, 4) and partial.observations.shape == (2, 6, 4)
    assert np.array_equal(partial.actions, whole.actions[[0, 2]])


def test_a_skill_follows_its_plan_and_remembers_how_far_it_has_got(policy):
    gains = np.zeros((2, 2, 2, 4))
    gains[1, 0, :, 2:] = np.eye(2)
    plans = SimpleNamespace(plans=np.array([[0, 0], [0, 1]]), gains=gains, offsets=gains[..., 0])
    planned = policy.following(plans, hand_over=1)
    skill, apart, together = planned.skill("puck", [7, 7]), [0, 0, 1, 2], [1, 2, 1, 2]
    assert skill(apart) == pytest.approx(policy.act(apart, "hand", [1, 2]))
    assert skill(together) == pytest.approx(policy.act(together, "puck", [7, 7]))
    assert skill(apart) == pytest.approx(policy.act(apart, "puck", [7, 7]))
    assert planned.act(apart, "hand", [3, 3]) == pytest.approx(policy.act(apart, "hand", [3, 3]))


def test_the_policy_takes_a_gymnasium_observation(policy):
    observation = {"observation": [0, 1, 2, 3], "desired_goal": [4, 5]}
    assert np.array_equal(policy.act(observation, "puck"), policy.act([0, 1, 2, 3], "puck", [4, 5]))


def test_each_module_may_have_its_own_expert():
    arrays = {f"{e}.weight.0": np.zeros((1, 2)) for e in (0, 1)}
    arrays |= {"0.bias.0": np.array([1, 9]), "1.bias.0": np.array([2, -1])}
    experts = Experts(arrays, action_size=1)
    outputs = experts.actions(np.zeros((3, 1)), np.array([1, 0, 1]), lambda *both: np.hstack(both))
    assert outputs.tolist() == [[2, -1], [1, 2], [2, -1]]  # Means, and clipped log deviations.
