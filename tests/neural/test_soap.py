"""SOAP, against AdamW and against what its axes must do."""

import numpy as np
import pytest
import torch

from curious_agent.neural.network import Adam, Network
from curious_agent.neural.soap import Axes, Soap
from tests.neural.autograd import normal


def network(sizes=(3, 4, 2)):
    return Network(list(sizes), torch.float32, np.random.default_rng(0))


def test_without_axes_it_takes_the_steps_of_adamw():
    rng, net = np.random.default_rng(0), network()
    expected = net.parameters.clone().requires_grad_()
    ours = Soap(net, 0.01, weight_decay=0.5, most_axes=0)
    theirs = torch.optim.AdamW([expected], 0.01, Soap.decays, weight_decay=0.5)
    for _ in range(25):
        expected.grad = normal(rng, len(expected))
        ours.step(expected.grad)
        theirs.step()
    torch.testing.assert_close(net.parameters, expected)


def test_the_rate_falls_after_its_full_steps_and_stays_at_a_quarter():
    net, lengths = network(), []
    soap = Soap(net, 0.12, weight_decay=0, most_axes=0, full_steps=1.5)
    for _ in range(8):
        net.parameters.zero_()
        soap.step(torch.ones_like(net.parameters))
        lengths.append(-net.parameters[0].item())
    assert lengths == pytest.approx([0.12, 0.09, 0.06, 0.045, 0.036, 0.03, 0.03, 0.03], rel=1e-4)


def test_the_axes_are_the_principal_ones_and_lead_there_and_back():
    axes, gradient = Axes(2, torch.device("cpu")), torch.tensor([[3.0], [4]])
    axes.observe(gradient)
    axes.turn()
    assert axes.into(gradient).abs().ravel().tolist() == pytest.approx([0, 5], abs=1e-6)
    torch.testing.assert_close(axes.out_of(axes.into(gradient)), gradient)


def test_the_first_step_is_as_long_along_a_weak_axis_as_along_a_strong_one():
    net, turn = network((1, 2)), torch.tensor([[0.6, -0.8], [0.8, 0.6]])
    net.parameters.zero_()
    gradient = turn @ torch.diag(torch.tensor([1e-4, 1e-5]))
    Soap(net, 0.1, 0, 256).step(gradient.ravel())
    assert net.parameters.tolist() == pytest.approx([-0.06, 0.08, -0.08, -0.06], abs=1e-3)


def test_it_goes_on_from_a_state_that_adam_left():
    rng, nets = np.random.default_rng(0), (network(), network())
    adam, soap = Adam(nets[0], 0.01), Soap(nets[1], 0.01, 0, 256)
    adam.decays, gradients = Soap.decays, normal(rng, 60, len(nets[0].parameters))
    for gradient in gradients[:55]:
        adam.step(gradient)
    nets[1].restore(nets[0].state())
    soap.restore(adam.state())
    for gradient in gradients[55:]:
        adam.step(gradient)
        soap.step(gradient)
    torch.testing.assert_close(nets[1].parameters, nets[0].parameters)


def test_mean_squares_are_shared_out_when_the_axes_turn():
    axes = Axes(2, torch.device("cpu"))
    axes.observe(torch.tensor([[3.0], [4]]))
    axes.turn()
    squares = axes.carried_squares(torch.tensor([[25.0], [0]]))
    assert squares.ravel().tolist() == pytest.approx([16, 9])


@pytest.mark.parametrize("seed", range(3))
def test_no_step_leaps_when_inputs_and_units_fall_silent(seed):
    """As those of a module that is seldom practised do. A turn then reorders the axes."""
    rng, net = np.random.default_rng(seed), network((11, 6))
    soap = Soap(net, 1, 0, 256)
    for _ in range(400):
        inputs, slopes = (normal(rng, n) * torch.tensor(rng.random(n) < 0.1) for n in (12, 6))
        net.parameters.zero_()
        soap.step(torch.outer(inputs, slopes).ravel())
        assert net.parameters.square().mean() < 1
