import numpy as np
import pytest

from curious_agent.motivation.predictors import ForwardModel
from curious_agent.motivation.settings import SurpriseSettings
from curious_agent.motivation.surprise import Surprise
from tests.toys import SPEC, episodes


def test_the_threshold_by_hand():
    errors = np.zeros((10, 4))
    errors[0, 1] = 1  # Mean 0.1 and deviation 0.3, so it is 3 deviations out.
    errors[1, 2] = 0.01  # As far out, but for the floor of 0.02 tolerances on the deviation.
    for threshold, expected in [(2.9, [[0, 0]]), (3.1, [])]:
        surprise = Surprise(SPEC, SurpriseSettings(threshold=threshold), seed=0)
        assert np.argwhere(surprise.judge(errors)).tolist() == expected


def walks(round, puck_jumps=False):
    """The hand moves by its action. The puck lies still, or jumps once in the first world."""
    actions = np.random.default_rng(round).uniform(-1, 1, (50, 5, 2)).astype(np.float32)
    observations = np.zeros((50, 6, 4))
    observations[:, 1:, :2] = actions.cumsum(axis=1)
    observations[0, 3:, 2] = puck_jumps
    return episodes(observations, actions=actions, round=round)


def test_the_forward_model_learns_what_actions_do():
    model = ForwardModel(SPEC, SurpriseSettings(), seed=0)
    assert model.errors(walks(99))[..., :2] == pytest.approx(np.abs(walks(99).actions), abs=1e-5)
    for round in range(20):
        model.learn(walks(round))
    assert model.errors(walks(99)).mean() < 0.02


@pytest.mark.parametrize(("reward", "expected"), [("none", 0), ("surprise", 2), ("error", 2)])
def test_only_the_unexpected_surprises_and_may_be_rewarded(reward, expected):
    surprise = Surprise(SPEC, SurpriseSettings(reward=reward, reward_weight=2), seed=0)
    for round in range(20):
        surprise.observe(walks(round))
    surprising, rewards = surprise.observe(walks(20, puck_jumps=True))
    assert surprising[0, 2, 1] and not surprising[1:].any()
    assert rewards[0, 2] == pytest.approx(expected, abs=0.05) and rewards[1:].mean() < 0.1


def test_bayesian_surprise_names_the_module_and_the_step_too():
    surprise, twin = (Surprise(SPEC, SurpriseSettings(signal="bayesian"), seed=0) for _ in "ab")
    for round in range(30):
        surprise.observe(walks(round))
    twin.restore(surprise.state())
    for each in (surprise, twin):
        surprising, _ = each.observe(walks(30, puck_jumps=True))
        assert np.argwhere(surprising).tolist() == [[0, 2, 1]]


@pytest.mark.parametrize("settings", [{"enabled": False}, {"warm_up": 1}])
def test_without_surprise_or_while_warming_up_nothing_surprises(settings):
    assert Surprise(SPEC, SurpriseSettings(), seed=0).observe(walks(0, puck_jumps=True))[0].any()
    surprise = Surprise(SPEC, SurpriseSettings(**settings), seed=0)
    assert not surprise.observe(walks(0, puck_jumps=True))[0].any()
