"""PPO's networks: from observations to actions and values."""

import math
from typing import Any

import numpy as np
import torch
from gymnasium import Space
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.distributions import Categorical, Distribution, Independent, Normal

from curious_agent.curiosity.spaces import Actions, Observations
from curious_agent.neural.devices import normal_like
from curious_agent.neural.trainable import perceptron

PICTURE_FEATURES = 512


class Player(nn.Module):
    """Pictures go through one convolutional trunk; vectors through a perceptron for each head."""

    def __init__(
        self, observations: Space[Any], actions: Space[Any], width: int, device: torch.device
    ) -> None:
        super().__init__()
        self.observations, self.actions = Observations(observations, device), Actions(actions)
        shape, size = self.observations.shape, self.actions.size
        self.trunk = _convolutions(shape) if self.observations.pictures else nn.Identity()
        sizes = [PICTURE_FEATURES] if self.observations.pictures else [*shape, width, width]
        self.actor, self.critic = (perceptron(*sizes, n, activation=nn.Tanh) for n in (size, 1))
        self.log_deviations = None if self.actions.discrete else nn.Parameter(torch.zeros(size))
        gains = {self.actor[-1]: 0.01, self.critic[-1]: 1.0}
        for layer in self.modules():
            if isinstance(layer, nn.Linear | nn.Conv2d):
                nn.init.orthogonal_(layer.weight, gains.get(layer, math.sqrt(2)))
                nn.init.zeros_(torch.as_tensor(layer.bias))

    def forward(self, stored: Tensor) -> tuple[Tensor, Tensor]:
        """The logits or the means of the actions (B, A), and the values (B,)."""
        features = self.trunk(self.observations.inputs(stored))
        return self.actor(features), self.critic(features)[:, 0]

    def odds(self, outputs: Tensor) -> Distribution:
        if self.log_deviations is None:
            return Categorical(logits=outputs, validate_args=False)
        normal = Normal(outputs, self.log_deviations.exp(), validate_args=False)
        return Independent(normal, 1, validate_args=False)

    @torch.no_grad()
    def choose(
        self, observations: NDArray[Any], rng: np.random.Generator
    ) -> tuple[NDArray[Any], Tensor, Tensor, Tensor]:
        """Actions for the environment; the draws behind them; and the two outputs."""
        outputs, values = self(self.observations.stored(observations))
        if self.log_deviations is None:
            noise = torch.as_tensor(rng.gumbel(size=outputs.shape), device=outputs.device)
            draws = (outputs + noise).argmax(dim=1)
        else:
            draws = outputs + self.log_deviations.exp() * normal_like(outputs, rng)
        return self.actions.values(draws.cpu().numpy()), draws, outputs, values


def _convolutions(shape: tuple[int, ...]) -> nn.Module:
    """As in DQN."""
    layers = nn.Sequential()
    for sizes in ((shape[0], 32, 8, 4), (32, 64, 4, 2), (64, 64, 3, 1)):
        layers.extend([nn.Conv2d(*sizes), nn.ReLU(inplace=True)])
    features = layers.append(nn.Flatten())(torch.zeros(1, *shape)).shape[1]
    return layers.extend([nn.Linear(features, PICTURE_FEATURES), nn.ReLU(inplace=True)])
