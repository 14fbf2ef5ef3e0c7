"""DDPG, SAC and HIRO, against autograd and hand-computed values."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.distributions import Normal, TanhTransform, TransformedDistribution

from curious_agent import CuriousError
from curious_agent.control.actor_critic import Batch
from curious_agent.control.ddpg import DDPG
from curious_agent.control.hiro import HiroLearner
from curious_agent.control.sac import SAC
from curious_agent.control.settings import LearnerSettings, ReplaySettings
from curious_agent.neural.devices import normal_like
from tests.neural.autograd import normal, reference
from tests.toys import SPEC, episodes


def rng():
    return np.random.default_rng(0)


def small(kind, **settings):
    return kind(5, 2, LearnerSettings(**{"width": 16, "precision": "float32"} | settings), rng())


def value(agent, inputs, actions):
    critic = agent.critics[0]
    return reference(critic, critic.parameters, torch.cat([inputs, actions], dim=1))


def assert_gradient(ours, loss, parameters, tolerance=1e-4):
    (expected,) = torch.autograd.grad(loss, parameters)
    assert (ours - expected).norm() < tolerance * expected.norm()


def expect(critic, constant):
    critic.parameters.zero_()[-1] = constant  # The output's bias.


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-5), ("bfloat16", 0.05)])
def test_ddpgs_gradients_are_those_of_its_losses(precision, tolerance):
    ddpg = small(DDPG, precision=precision, action_penalty=0.01, rest_penalty=0.1)
    rows, targets, met = normal(rng(), 256, 9).split([7, 1, 1], dim=1)
    inputs, met, critic = rows[:, :5], (met > 0).float(), ddpg.critics[0]
    leaf = critic.parameters.clone().requires_grad_()
    loss = (reference(critic, leaf, rows) - targets).square().mean()
    assert_gradient(critic.regression_gradient(rows, targets), loss, leaf, tolerance)
    leaf = ddpg.actor.parameters.clone().requires_grad_()
    actions = reference(ddpg.actor, leaf, inputs).tanh()
    loss = ((0.01 + 0.1 * met) * actions.square()).mean() - value(ddpg, inputs, actions).mean()
    assert_gradient(ddpg.actor_gradient(inputs, met, rng()), loss, leaf, tolerance)


@pytest.mark.parametrize(
    ("future", "expected"), [(-2, [-2.8, -1.5]), (-50, [-10, -1.5]), (0.5, [-0.55, 0])]
)
def test_ddpgs_targets_take_the_lower_critic_and_lie_between_their_floors_and_0(future, expected):
    ddpg = small(DDPG, discount=0.9, critics=2)
    expect(ddpg.target_critics[0], 1)
    expect(ddpg.target_critics[1], future)
    rewards, floors = torch.tensor([[[-1.0], [0]], [[-10], [-1.5]]])
    targets = ddpg.targets(rewards, torch.tensor(0.9), floors, torch.ones(2, 5), rng())
    assert targets.ravel().tolist() == pytest.approx(expected)


def drawn(sac, parameters, inputs):
    """Actions and their log densities, by torch's own distributions."""
    means, logs = reference(sac.actor, parameters, inputs).chunk(2, dim=1)
    tanh = TanhTransform(cache_size=1)
    actions = tanh(means + logs.exp() * normal_like(means, rng()))
    densities = TransformedDistribution(Normal(means, logs.exp()), tanh).log_prob(actions)
    return actions, densities.sum(dim=1, keepdim=True)


def test_sacs_gradient_and_targets():
    sac, inputs = small(SAC, temperature=0.03), normal(rng(), 64, 5)
    leaf = sac.actor.parameters.clone().requires_grad_()
    actions, densities = drawn(sac, leaf, inputs)
    loss = (0.03 * densities - value(sac, inputs, actions)).mean()
    assert_gradient(sac.actor_gradient(inputs, None, rng()), loss, leaf)
    expect(sac.target_critics[0], 7)
    targets = sac.targets(torch.tensor(2.0), torch.tensor(0.5), None, inputs, rng())
    torch.testing.assert_close(targets, 2 + 0.5 * (7 - 0.03 * densities))


def batch(reward, terminal=False):
    ones = np.ones((8, 5), np.float32)
    rewards, flags = np.full(8, reward, np.float32), np.full(8, terminal)
    return Batch(ones, ones[:, :2], rewards, ones, flags, flags, np.full(8, -20))


@pytest.mark.parametrize(("terminal", "expected"), [(False, -2), (True, -1)])
def test_only_a_terminal_step_does_not_bootstrap(terminal, expected):
    ddpg = small(
        DDPG, discount=0.5, learning_rate=0.01, weight_decay=0, action_penalty=0, rest_penalty=0
    )
    expect(ddpg.critics[0], 0)  # Only the bias can learn now.
    for _ in range(600):
        ddpg.train(batch(-1, terminal), rng())
    assert ddpg.critics[0].parameters[-1] == pytest.approx(expected, abs=0.1)


def test_followers_move_by_their_rates():
    ddpg = small(DDPG, target_rate=0.25, averaging_rate=0.1)
    actor, critic = ddpg.actor.parameters.clone(), ddpg.critics[0].parameters.clone()
    ddpg.train(batch(-1), rng())
    actor_step, critic_step = ddpg.actor.parameters - actor, ddpg.critics[0].parameters - critic
    assert actor_step.any() and critic_step.any()
    torch.testing.assert_close(ddpg.target_critics[0].parameters, critic + 0.25 * critic_step)
    torch.testing.assert_close(ddpg.target_actor.parameters, actor + 0.25 * actor_step)
    torch.testing.assert_close(ddpg.average_actor.parameters, actor + 0.1 * actor_step)


def test_a_nan_loss_is_an_error():
    with pytest.raises(CuriousError, match="NaN"):
        small(DDPG).train(batch(np.nan), rng())


@pytest.fixture
def hiro():
    """It has seen the hand go 0.01 a step along x, which is 0.02 in a manager's unit.

    It was told to go 0.9 units the other way. Today's worker goes where it is told.
    """
    settings = LearnerSettings(precision="float32")
    learner = HiroLearner(replace(SPEC, episode_steps=10), settings, ReplaySettings(), seed=0)
    learner.worker.actor.forward = lambda inputs: inputs[:, 4:6].clone()
    steps, observations, actions = np.arange(11), np.zeros((1, 11, 4)), np.zeros((1, 10, 6))
    observations[0, :, 0] = 0.01 * steps
    actions[0, :, 0] = np.tanh(0.2 - 0.02 * steps[:-1])
    actions[0, :, 2] = -0.9 - 0.02 * steps[:-1]
    aims = np.tile([0.165, 0], (1, 10, 1))
    longer = {"pursued": np.zeros((1, 10), int), "goals": np.zeros((1, 11, 2, 2))}
    played = episodes(observations, actions=actions, aims=aims, lengths=np.array([10]), **longer)
    learner.parts["replay"].store(played, np.zeros((1, 10)))
    return learner


def test_hiros_worker_earns_minus_the_distance_to_its_sub_goal(hiro):
    drawn = hiro.worker_batch(rng(), 50)
    assert drawn.next_inputs[:, 4] == pytest.approx(drawn.inputs[:, 4] - 0.02)
    assert drawn.rewards == pytest.approx(drawn.next_inputs[:, 4])


def test_hiros_manager_is_credited_with_the_sub_goal_that_explains_the_actions(hiro):
    drawn = hiro.manager_batch(rng(), np.zeros(3, int))
    assert drawn.actions == pytest.approx(np.tile([0.2, 0, 0, 0], (3, 1)))
    assert drawn.rewards == pytest.approx([-0.6] * 3)  # The last four steps meet the goal.
