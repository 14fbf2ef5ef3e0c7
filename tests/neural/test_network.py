"""The written-out gradients and Adam, against autograd and torch.optim."""

import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from curious_agent.neural.network import Adam, Network
from tests.neural.autograd import normal, reference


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
