"""A ReLU perceptron and Adam, with the gradients written out over flat buffers.

At this size autograd and `torch.optim` cost as much as the arithmetic. The tests check both
against them.
"""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from curious_agent.goals.arrays import Arrays
from curious_agent.neural.devices import CPU

ADAM_EPSILON = 1e-8


class FlatParameters:
    def __init__(self, parameters: Tensor) -> None:
        self.parameters = parameters

    def refresh(self) -> None:
        """Call after each change to `parameters`."""

    def state(self) -> Arrays:
        return {"parameters": self.parameters.cpu().numpy()}

    def restore(self, state: Arrays) -> None:
        self.parameters.copy_(torch.tensor(state["parameters"]))
        self.refresh()


class Network(FlatParameters):
    """Parameters and output are float32. Hidden layers compute on a copy in `precision`."""

    def __init__(
        self,
        sizes: list[int],
        precision: torch.dtype,
        rng: np.random.Generator,
        device: torch.device = CPU,
    ) -> None:
        self._sizes, self._precision = sizes, precision
        layers = [rng.uniform(-1, 1, (i + 1) * o) / i**0.5 for i, o in pairwise(sizes)]
        self._lengths = [len(layer) for layer in layers]
        super().__init__(torch.from_numpy(np.concatenate(layers)).float().to(device))
        self._gradient = torch.zeros_like(self.parameters)
        # In float32 these are the tensors themselves, and copying to or from them costs nothing.
        self._low, self._low_gradient = self.parameters.to(precision), self._gradient.to(precision)
        self._layers = self.split(self._low)[:-1] + self.split(self.parameters)[-1:]
        self._gradients = self.split(self._low_gradient)

    def matrices(self, flat: Tensor) -> list[Tensor]:
        """Each layer's weight (inputs, outputs) with its bias as a last row, as views of `flat`."""
        blocks = flat.split_with_sizes(self._lengths)
        return [block.view(-1, size) for block, size in zip(blocks, self._sizes[1:], strict=True)]

    def split(self, flat: Tensor) -> list[tuple[Tensor, Tensor]]:
        """The same, as pairs of weight and bias."""
        return [(matrix[:-1], matrix[-1]) for matrix in self.matrices(flat)]

    def refresh(self) -> None:
        self._low.copy_(self.parameters)

    def copy(self) -> "Network":
        twin = Network(
            self._sizes, self._precision, np.random.default_rng(0), self.parameters.device
        )
        twin.restore(self.state())
        return twin

    def follow(self, leader: "Network", rate: float) -> None:
        """Go `rate` of the way to `leader`'s parameters."""
        self.parameters.lerp_(leader.parameters, rate)
        self.refresh()

    def silence(self) -> None:
        """Make the outputs 0, for a start."""
        for tensor in self._layers[-1]:
            tensor.zero_()

    def forward(self, inputs: Tensor) -> Tensor:
        """The outputs (B, sizes[-1]). Each layer's input is kept for the gradients."""
        self._inputs = kept = [inputs.to(self._precision)]
        for weight, bias in self._layers[:-1]:
            kept.append(torch.addmm(bias, kept[-1], weight).relu_())
        weight, bias = self._layers[-1]
        return torch.addmm(bias, kept[-1].float(), weight)

    def gradient(self, slope: Tensor) -> Tensor:
        """Of a loss by the parameters, given its `slope` by the last forward pass's outputs."""
        layers = zip(self._inputs, self._slopes(slope), self._gradients, strict=True)
        for inputs, layer_slope, (by_weight, by_bias) in layers:
            torch.mm(inputs.T, layer_slope, out=by_weight)
            torch.sum(layer_slope, dim=0, out=by_bias)
        return self._gradient.copy_(self._low_gradient)

    def regression_gradient(self, inputs: Tensor, targets: Tensor) -> Tensor:
        """Of the mean squared error of the outputs."""
        errors = self.forward(inputs).sub_(targets)
        return self.gradient(errors.mul_(2 / errors.numel()))

    def input_gradient(self, slope: Tensor, last: int) -> Tensor:
        """Like `gradient`, but by the `last` few inputs."""
        weight, _ = self._layers[0]
        return (self._slopes(slope)[0] @ weight[-last:].T).float()

    def _slopes(self, slope: Tensor) -> list[Tensor]:
        """The loss's slope by each layer's outputs, before their ReLU."""
        slopes = [slope.to(self._precision)]
        for (weight, _), inputs in zip(self._layers[:0:-1], self._inputs[:0:-1], strict=True):
            by_inputs = slopes[0] @ weight.to(self._precision).T
            slopes.insert(0, torch.ops.aten.threshold_backward.default(by_inputs, inputs, 0))
        return slopes


class Adam:
    decays = (0.9, 0.999)

    def __init__(self, network: FlatParameters, learning_rate: float) -> None:
        self._network, self._learning_rate = network, learning_rate
        self._moments = network.parameters.new_zeros(2, len(network.parameters))
        self._mean, self._square = self._moments
        self._steps = 0

    def step(self, gradient: Tensor) -> None:
        self._network.parameters.add_(self._change(gradient))
        self._network.refresh()

    def _change(self, gradient: Tensor) -> Tensor:
        self._steps += 1
        first, second = self.decays
        self._mean.lerp_(gradient, 1 - first)
        self._square.lerp_(gradient.square(), 1 - second)
        correction = (1 - second**self._steps) ** 0.5
        rate = self._learning_rate * correction / (1 - first**self._steps)
        spread = self._square.sqrt().add_(ADAM_EPSILON * correction)
        return torch.div(self._mean, spread).mul_(-rate)

    def state(self) -> Arrays:
        return {"moments": self._moments.cpu().numpy(), "steps": np.array(self._steps)}

    def restore(self, state: Arrays) -> None:
        self._moments.copy_(torch.tensor(state["moments"]))
        self._steps = int(state["steps"])
