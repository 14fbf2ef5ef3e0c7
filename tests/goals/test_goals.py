from dataclasses import replace

import numpy as np
import pytest
from gymnasium_robotics.utils import rotations
from hypothesis import given
from hypothesis import strategies as st

from curious_agent.goals.layout import ArmLayout, Tracked, euler_angles
from curious_agent.goals.modules import Module, is_met, sparse_reward
from curious_agent.goals.rounds import random_stream
from tests.toys import SPEC, episodes


def test_the_reward_is_zero_up_to_the_euclidean_tolerance():
    outcomes = np.array([[3.0, 4.0], [3.0, 4.01], [0.0, 0.0]])
    assert sparse_reward(is_met(outcomes, np.zeros(2), 5.0)).tolist() == [0, -1, 0]


def test_each_row_is_judged_on_its_own_modules_coordinates_and_tolerance():
    observations = np.array([[0, 0, 1, 1]] * 3, dtype=float)
    goals = np.array([[0.15, 0], [1.15, 1], [0.05, 0]])
    assert SPEC.is_met(observations, np.array([0, 1, 0]), goals).tolist() == [False, True, True]


def test_a_goal_may_need_the_hand_to_be_clear_of_it():
    spec = replace(SPEC, modules=(SPEC.modules[0], Module("puck", (2, 3), 0.2, 0, (0, 1), 5)))
    observations = np.array([[3, 4, 0, 0], [3, 3.9, 0, 0], [3, 4, 1, 0], [0, 0, 0, 0]])
    met = spec.is_met(observations, np.array([1, 1, 1, 0]), np.zeros((4, 2)))
    assert met.tolist() == [True, False, False, True]


def test_a_smaller_module_is_padded_with_the_last_coordinate():
    spec = replace(SPEC, modules=(Module("a", (0, 1), 1), Module("b", (2,), 1)))
    assert spec.coordinates.tolist() == [[0, 1], [2, 3]]


def test_sensor_noise_is_no_movement():
    spec = replace(SPEC, modules=tuple(replace(each, noise=0.01) for each in SPEC.modules))
    observations = np.random.default_rng(0).normal(0, 0.01, (200, 6, 4))
    observations[:, 3:, 2] += 0.15
    assert (spec.onsets(observations) == [6, 3]).all()


@given(st.integers(0, 2**32))
def test_euler_angles_are_those_of_the_fetch_tasks(seed):
    quaternion = np.random.default_rng(seed).normal(size=4)
    quaternion /= np.linalg.norm(quaternion)
    expected = rotations.mat2euler(rotations.quat2mat(quaternion))
    assert euler_angles(quaternion) == pytest.approx(expected, abs=1e-6)


def test_the_observation_of_one_object():
    tracked = Tracked(
        position=np.array([[[1, 2, 3], [5, 7, 9]]]),
        orientation=np.array([[[1, 0, 0, 0], [np.cos(0.25), 0, 0, np.sin(0.25)]]]),
        linear_velocity=np.array([[[25, 0, 0], [0, 50, 0]]]),
        angular_velocity=np.array([[[9, 9, 9], [0, 0, 75]]]),
        finger_position=np.array([[0.01, 0.02]]),
        finger_velocity=np.array([[100, 125]]),
    )
    positions = [1, 2, 3, 5, 7, 9, 4, 5, 6, 0.01, 0.02, 0, 0, 0.5]
    velocities = [-1, 2, 0, 0, 0, 3, 1, 0, 0, 4, 5]
    assert ArmLayout(("cube",)).observation(tracked)[0] == pytest.approx(positions + velocities)


def test_random_streams_differ_in_each_argument_and_in_nothing_else():
    keys = [(0, "a", 0), (1, "a", 0), (0, "b", 0), (0, "a", 1), (0, "a", 0)]
    draws = [random_stream(*key).random() for key in keys]
    assert len(set(draws)) == 4 and draws[0] == draws[-1]


def test_joined_episodes_keep_each_plans_chosen_module_last():
    first = episodes(np.zeros((1, 6, 4)), round=7, plans=np.array([[1]]))
    other = episodes(np.ones((2, 6, 4)), round=3, plans=np.array([[0, 1], [1, 0]]), diverged=1)
    both = first.joined([other])
    assert (both.round, both.steps, both.diverged) == (7, 15, 1)
    assert both.plans.tolist() == [[1, 1], [0, 1], [1, 0]]
    assert both.observations[:, 0, 0].tolist() == [0, 1, 1]
