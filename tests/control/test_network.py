"""The written-out gradients and Adam, against autograd and torch.optim."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from curious_agent import CuriousError
from curious_agent.control.ddpg import DDPG
from curious_agent.control.network import Adam, Network
from curious_agent.control.settings import LearnerSettings


def reference(network, parameters, inputs):
    *hidden, (weight, bias) = network.split(parameters)
    for hidden_weight, hidden_bias in hidden:
        inputs = (inputs @ hidden_weight + hidden_bias).relu()
    return inputs @ weight + bias


def normal(rng, *shape):
    return torch.from_numpy(rng.normal(size=shape)).float()


def small_ddpg(rng, **settings):
    return DDPG(5, 2, LearnerSettings(**{"width": 16, "precision": "float32"} | settings), rng)


@given(st.lists(st.integers(1, 9), min_size=3, max_size=5), st.integers(0, 2**32))
def test_outputs_and_gradients_of_any_shape(sizes, seed):
    rng = np.random.default_rng(seed)
    network = Network(sizes, torch.float32, rng)
    inputs, slope = normal(rng, 7, sizes[0]), normal(rng, 7, sizes[-1])
    leaves = network.parameters.clone().requires_grad_(), inputs.clone().requires_grad_()
    outputs = reference(network, *leaves)
    by_parameters, by_inputs = torch.autograd.grad(outputs, leaves, slope)
    torch.testing.assert_close(network.forward(inputs), outputs)
    torch.testing.assert_close(network.gradient(slope), by_parameters)
    torch.testing.assert_close(network.input_gradient(slope, last=1), by_inputs[:, -1:])


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-5), ("bfloat16", 0.05)])
def test_the_gradients_are_those_of_the_two_losses(precision, tolerance):
    rng = np.random.default_rng(0)
    ddpg = small_ddpg(rng, precision=precision)
    inputs, targets, penalties = normal(rng, 256, 7), normal(rng, 256, 1), normal(rng, 256, 1).abs()
    actor, critic = (net.parameters.clone().requires_grad_() for net in (ddpg.actor, ddpg.critic))
    critic_loss = (reference(ddpg.critic, critic, inputs) - targets).square().mean()
    actions = reference(ddpg.actor, actor, inputs[:, :5]).tanh()
    values = reference(ddpg.critic, critic, torch.cat([inputs[:, :5], actions], dim=1))
    actor_loss = (penalties / 10 * actions.square()).mean() - values.mean()
    for ours, loss, parameters in (
        (ddpg.critic_gradient(inputs, targets), critic_loss, critic),
        (ddpg.actor_gradient(inputs[:, :5], penalties / 10), actor_loss, actor),
    ):
        (expected,) = torch.autograd.grad(loss, parameters)
        assert (ours - expected).norm() < tolerance * expected.norm()


def test_adam_takes_the_steps_of_torch():
    rng = np.random.default_rng(0)
    network = Network([3, 4, 2], torch.float32, rng)
    expected = network.parameters.clone().requires_grad_()
    ours, theirs = Adam(network, 0.01), torch.optim.Adam([expected], 0.01)
    for _ in range(20):
        expected.grad = normal(rng, len(expected)) * torch.logspace(-9, 1, len(expected))
        ours.step(expected.grad)
        theirs.step()
    torch.testing.assert_close(network.parameters, expected)


@pytest.mark.parametrize(
    ("future", "expected"), [(-2, [-2.8, -1.8]), (-50, [-10, -10]), (0.5, [-0.55, 0])]
)
def test_targets_always_bootstrap_and_are_clipped(future, expected):
    ddpg = small_ddpg(np.random.default_rng(0), discount=0.9)
    ddpg.target_critic.parameters.zero_()[-1] = future  # The output's bias.
    targets = ddpg.targets(torch.tensor([-1.0, 0.0]), torch.ones(2, 5))
    assert targets.ravel().tolist() == pytest.approx(expected)


def batch(reward):
    return [
        np.full(shape, value, np.float32)
        for shape, value in [((8, 5), 1), ((8, 2), 0), (8, reward), ((8, 5), 1)]
    ]


def test_followers_move_by_their_rates():
    ddpg = small_ddpg(np.random.default_rng(0), target_rate=0.25, averaging_rate=0.1)
    actor, critic = ddpg.actor.parameters.clone(), ddpg.critic.parameters.clone()
    ddpg.train(*batch(-1))
    actor_step, critic_step = ddpg.actor.parameters - actor, ddpg.critic.parameters - critic
    assert actor_step.any() and critic_step.any()
    torch.testing.assert_close(ddpg.target_critic.parameters, critic + 0.25 * critic_step)
    torch.testing.assert_close(ddpg.target_actor.parameters, actor + 0.25 * actor_step)
    torch.testing.assert_close(ddpg.average_actor.parameters, actor + 0.1 * actor_step)


def test_a_nan_loss_is_an_error():
    with pytest.raises(CuriousError, match="NaN"):
        small_ddpg(np.random.default_rng(0)).train(*batch(np.nan))
