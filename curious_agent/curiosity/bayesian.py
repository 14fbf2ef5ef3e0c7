"""Bayesian surprise: how improbable the next embedding is under a CVAE."""

import numpy as np
from torch import Tensor

from curious_agent.curiosity.bonus import Bonus
from curious_agent.curiosity.cvae import Cvae, LearnedPriorCvae


class BayesianSurprise(Bonus):
    """Rewards the negative log-likelihood, in nats."""

    model: Cvae

    @property
    def deviation(self) -> float:
        """Of the decoder's noise: the one for which the two weighted losses are an ELBO."""
        settings = self._settings
        ratio = settings.divergence_weight / settings.reconstruction_weight
        return float(np.sqrt(ratio * self.features / settings.latent))

    def _make_model(self, conditions: int) -> Cvae:
        return Cvae(conditions, self.features, self._settings.latent, self._settings.width)

    def _model_loss(self, conditions: Tensor, then: Tensor, rng: np.random.Generator) -> Tensor:
        settings, (error, divergence) = self._settings, self.model.losses(conditions, then, rng)
        return settings.reconstruction_weight * error + settings.divergence_weight * divergence

    def _reward(self, conditions: Tensor, then: Tensor, rng: np.random.Generator) -> Tensor:
        return self.model.surprise(conditions, then, self.deviation, self._settings.samples, rng)


class Divergence(BayesianSurprise):
    """Rewards only the divergence of the posterior from a learned prior, in nats."""

    def _make_model(self, conditions: int) -> Cvae:
        settings = self._settings
        return LearnedPriorCvae(conditions, self.features, settings.latent, settings.width)

    def _reward(self, conditions: Tensor, then: Tensor, rng: np.random.Generator) -> Tensor:
        return self.model.divergence(conditions, then)
