import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from gymnasium import spaces
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

from curious_agent import ICM, BayesianSurprise, CuriositySettings, CuriousError, Divergence
from examples.sb3_bonus import Curiosity
from tests.curiosity.envs import Counter

ROOT = Path(__file__).parents[2]
KINDS = [BayesianSurprise, Divergence, ICM]
SMALL = CuriositySettings(width=32, latent=8, batch_size=64, samples=4, learning_rate=3e-3)
PLANE, PUSH = spaces.Box(-5, 5, (2,)), spaces.Box(-1, 1, (2,))


def pushes(seed, count=512):
    before, actions = np.random.default_rng(seed).uniform(-1, 1, (2, count, 2))
    return before, actions, before + actions


@pytest.mark.parametrize("kind", KINDS)
def test_after_learning_it_rewards_what_breaks_the_rule(kind):
    bonus, (before, actions, after) = kind(PLANE, PUSH, SMALL), pushes(99)

    def told_apart():
        usual = bonus.rewards(before, actions, after)
        return (bonus.rewards(before, actions, before - actions) > usual).mean()

    assert told_apart() < 0.7
    for seed in range(30):
        bonus.learn(*pushes(seed))
    assert told_apart() > 0.9


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("actions", [spaces.Discrete(3, start=-1), spaces.Box(0, 4, (2, 2))])
@pytest.mark.parametrize(
    "seen", [spaces.Box(0, 255, (2, 40, 36), np.uint8), spaces.Box(0, 9, (2, 3), np.uint8), PLANE]
)
def test_one_interface_serves_all_spaces_and_its_state_is_whole(kind, actions, seen):
    seen.seed(0), actions.seed(0)
    batch = [np.array([[s.sample()] * 3 for _ in range(4)]) for s in (seen, actions, seen)]
    bonus, twin = kind(seen, actions, SMALL), kind(seen, actions, SMALL)
    rewards = bonus(*batch)
    assert rewards.shape == (4, 3)
    assert (rewards.mean(), rewards.std()) == pytest.approx((0, 1), abs=1e-3)
    assert bonus.rewards(*batch) != pytest.approx(twin.rewards(*batch))
    twin.restore(bonus.state())
    bonus.learn(*batch), twin.learn(*batch)
    assert bonus.rewards(*batch) == pytest.approx(twin.rewards(*batch), rel=1e-3)


def test_channels_may_come_first_or_last_and_both_methods_have_one_embedding():
    first = np.random.default_rng(0).integers(256, size=(2, 5, 4, 84, 84), dtype=np.uint8)
    rewards, actions = [], np.zeros(5, int)
    for before, after in (first, np.moveaxis(first, 2, -1)):
        pair = spaces.Box(0, 255, before.shape[1:], np.uint8), spaces.Discrete(2)
        rewards.append(ICM(*pair).rewards(before, actions, after))
        assert ICM(*pair).features == BayesianSurprise(*pair).features == 1152
    assert rewards[0] == pytest.approx(rewards[1])


def test_a_picture_that_ends_one_step_and_starts_the_next_is_embedded_once():
    film = np.random.default_rng(0).integers(256, size=(7, 2, 1, 36, 36), dtype=np.uint8)
    before, actions, after = film[:-1], np.zeros((6, 2), int), film[1:].copy()
    after[2, 1] = 0  # An episode ends.
    bonus, counts = ICM(spaces.Box(0, 255, (1, 36, 36), np.uint8), spaces.Discrete(2)), []
    alone = [bonus.rewards(before[at], actions[at], after[at]) for at in np.ndindex(6, 2)]
    bonus.embedding.register_forward_pre_hook(lambda _, inputs: counts.append(len(inputs[0])))
    assert bonus.rewards(before, actions, after).ravel() == pytest.approx(np.array(alone), rel=1e-3)
    assert counts == [7 * 2 + 1]


def test_the_losses_have_their_weights():
    now, then = torch.randn(2, 6, 64, generator=torch.Generator().manual_seed(0))
    codes, pair = torch.eye(3).repeat(2, 1), (PLANE, spaces.Discrete(3))
    conditions = torch.cat([now, codes], dim=1)
    icm, bayesian = ICM(*pair, device="cpu"), BayesianSurprise(*pair, device="cpu")
    error, divergence = bayesian.model.losses(conditions, then, np.random.default_rng(0))
    for bonus, own in (
        (icm, 0.2 * (icm.model(conditions) - then).square().mean() / 2),
        (bayesian, 0.99 * error + 0.01 * divergence),
    ):
        guess = -(bonus.inverse(torch.cat([now, then], 1)).log_softmax(1) * codes).sum(1).mean()
        loss = bonus.loss(now, codes, then, np.random.default_rng(0))
        assert loss.item() == pytest.approx((0.8 * guess + own).item())
    assert bayesian.deviation == pytest.approx((0.01 / 0.99) ** 0.5)


def test_bad_input_is_named_and_changes_nothing():
    bonus, (before, actions, after) = ICM(PLANE, PUSH), pushes(0, 4)
    rewards = bonus.rewards(before, actions, after)
    for batch, words in [
        ((before, actions[:3], after), r"actions has the shape \(3, 2\)"),
        ((before, actions, after * np.nan), "after has a value that is not finite"),
        ((before[:0], actions[:0], after[:0]), "none of them empty"),
    ]:
        with pytest.raises(CuriousError, match=words):
            bonus(*batch)
    assert (bonus.rewards(before, actions, after) == rewards).all()
    with pytest.raises(CuriousError, match="not in Discrete"):
        ICM(PLANE, spaces.Discrete(2))(before, [0, 1, 2, 0], after)
    with pytest.raises(CuriousError, match="must be bytes"):
        ICM(spaces.Box(0, 255, (2,), np.uint8), PUSH)(before, actions, after)
    with pytest.raises(CuriousError, match="must be a Box"):
        ICM(spaces.Discrete(2), PUSH)


def test_the_example_in_the_manual_runs():
    example = ROOT / "examples/sb3_bonus.py"
    assert example.read_text().partition("\n\n")[2] in (ROOT / "docs/curiosity.md").read_text()
    assert "5120" in subprocess.check_output([sys.executable, example], text=True)


def test_the_example_rewards_true_transitions():
    class Fresh(Counter):
        action_space = spaces.Discrete(2)

        def step(self, action):
            state, *rest = super().step(action)
            return state.copy(), *rest

    def is_true(before, actions, after):
        return (after[..., 1] == before[..., 1] + 1) & (after[..., 2] == actions)

    model = PPO("MlpPolicy", make_vec_env(Fresh, 2), n_steps=8, batch_size=16, device="cpu")
    model.learn(16, callback=Curiosity(is_true, weight=2))
    assert (model.rollout_buffer.rewards == 2).all()
