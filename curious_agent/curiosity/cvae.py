"""Conditional variational autoencoders. All tensors are batches of vectors."""

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Normal, kl_divergence
from torch.nn.functional import mse_loss, softplus

from curious_agent.neural.devices import normal_like
from curious_agent.neural.trainable import perceptron

SAMPLES_AT_ONCE = 16


class Cvae(nn.Module):
    """Of targets, given conditions. The prior is N(0, I)."""

    def __init__(self, conditions: int, targets: int, latent: int, width: int) -> None:
        super().__init__()
        self.encoder = perceptron(conditions + targets, width, 2 * latent)
        self.decoder = perceptron(conditions + latent, width, targets)

    def posterior(self, conditions: Tensor, targets: Tensor) -> Normal:
        return _normal(self.encoder(torch.cat([conditions, targets], dim=-1)))

    def prior(self, conditions: Tensor) -> Normal:
        return Normal(conditions.new_zeros(()), conditions.new_ones(()), validate_args=False)

    def decode(self, conditions: Tensor, latents: Tensor) -> Tensor:
        conditions = conditions.expand(*latents.shape[:-1], -1)
        return torch.as_tensor(self.decoder(torch.cat([conditions, latents], dim=-1)))

    def losses(
        self, conditions: Tensor, targets: Tensor, rng: np.random.Generator
    ) -> tuple[Tensor, Tensor]:
        """Half the squared error, and the divergence from the prior, as means over dimensions."""
        posterior = self.posterior(conditions, targets)
        latents = posterior.loc + posterior.scale * normal_like(posterior.loc, rng)
        error = mse_loss(self.decode(conditions, latents), targets) / 2
        return error, kl_divergence(posterior, self.prior(conditions)).mean()

    def surprise(
        self,
        conditions: Tensor,
        targets: Tensor,
        deviation: float,
        samples: int,
        rng: np.random.Generator,
    ) -> Tensor:
        """-log p(target | condition) in nats, if a target lies `deviation` around its decoding.

        It is importance-sampled from the posterior, and on average too high for few `samples`.
        """
        posterior, prior, weights = self.posterior(conditions, targets), self.prior(conditions), []
        for done in range(0, samples, SAMPLES_AT_ONCE):
            means = posterior.loc.expand(min(SAMPLES_AT_ONCE, samples - done), -1, -1)
            latents = means + posterior.scale * normal_like(means, rng)
            decoding = Normal(self.decode(conditions, latents), deviation, validate_args=False)
            ratios = (prior.log_prob(latents) - posterior.log_prob(latents)).sum(dim=-1)
            weights.append(decoding.log_prob(targets).sum(dim=-1) + ratios)
        return math.log(samples) - torch.cat(weights).logsumexp(dim=0)

    def divergence(self, conditions: Tensor, targets: Tensor) -> Tensor:
        """KL(posterior ‖ prior) in nats."""
        posterior = self.posterior(conditions, targets)
        return kl_divergence(posterior, self.prior(conditions)).sum(dim=-1)


class LearnedPriorCvae(Cvae):
    """The condition reaches the target only through the prior, which so has to predict."""

    def __init__(self, conditions: int, targets: int, latent: int, width: int) -> None:
        super().__init__(conditions, targets, latent, width)
        self.decoder = perceptron(latent, width, targets)
        self.predictor = perceptron(conditions, width, 2 * latent)

    def prior(self, conditions: Tensor) -> Normal:
        return _normal(self.predictor(conditions))

    def decode(self, conditions: Tensor, latents: Tensor) -> Tensor:
        return torch.as_tensor(self.decoder(latents))


def _normal(outputs: Tensor) -> Normal:
    means, spreads = outputs.chunk(2, dim=-1)
    return Normal(means, softplus(spreads) + 1e-6, validate_args=False)
