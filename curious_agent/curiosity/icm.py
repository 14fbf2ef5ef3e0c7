"""The intrinsic curiosity module: a forward model's error."""

import numpy as np
from torch import Tensor, nn

from curious_agent.curiosity.bonus import Bonus
from curious_agent.neural.trainable import perceptron


class ICM(Bonus):
    """Rewards half the mean squared error of the predicted next embedding."""

    def _make_model(self, conditions: int) -> nn.Module:
        return perceptron(conditions, self._settings.width, self.features)

    def _model_loss(self, conditions: Tensor, then: Tensor, rng: np.random.Generator) -> Tensor:
        return self._settings.forward_weight * self._reward(conditions, then, rng).mean()

    def _reward(self, conditions: Tensor, then: Tensor, rng: np.random.Generator) -> Tensor:
        return (then - self.model(conditions)).square().mean(dim=1) / 2  # type: ignore[no-any-return]
