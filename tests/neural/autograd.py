"""What the written-out gradients are checked against."""

import torch


def reference(network, parameters, inputs):
    *hidden, (weight, bias) = network.split(parameters)
    for hidden_weight, hidden_bias in hidden:
        inputs = (inputs @ hidden_weight + hidden_bias).relu()
    return inputs @ weight + bias


def normal(rng, *shape):
    return torch.from_numpy(rng.normal(size=shape)).float()
