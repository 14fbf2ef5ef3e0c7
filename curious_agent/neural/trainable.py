"""Networks of any shape, trained through autograd."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Composite, Stateful
from curious_agent.neural.network import Adam, FlatParameters

MAX_GRADIENT = 0.5


def perceptron(*sizes: int, activation: Callable[[], nn.Module] = nn.ReLU) -> nn.Sequential:
    """The last layer is linear."""
    layers = [each for pair in pairwise(sizes) for each in (nn.Linear(*pair), activation())]
    return nn.Sequential(*layers[:-1])


@contextmanager
def seeded(rng: np.random.Generator) -> Iterator[None]:
    """Layers that are made inside draw their weights from `rng`, and leave torch's seed alone."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(rng.integers(2**63)))
        yield


class Trainable(Composite):
    """The parameters of `layers`, moved into one buffer on `device`, and their optimiser."""

    def __init__(self, layers: nn.Module, learning_rate: float, device: torch.device) -> None:
        self._tensors = list(layers.to(device).parameters())
        self.weights = FlatParameters(parameters_to_vector(self._tensors).detach())
        vector_to_parameters(self.weights.parameters, self._tensors)
        self._adam = Adam(self.weights, learning_rate)

    def descend(self, loss: Tensor) -> None:
        """One step, on a gradient that is no longer than `MAX_GRADIENT`."""
        slopes = torch.autograd.grad(loss, self._tensors)
        gradient = torch.cat([slope.reshape(-1) for slope in slopes])
        self._adam.step(gradient.div_((gradient.norm() / MAX_GRADIENT).clamp_(min=1)))

    def check(self) -> None:
        if not self.weights.parameters.sum().isfinite():
            raise CuriousError("the loss has turned NaN; a lower learning rate may help")

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"weights": self.weights, "adam": self._adam}
