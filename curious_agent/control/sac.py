"""Soft actor-critic, at a fixed temperature."""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from curious_agent.control.actor_critic import ActorCritic
from curious_agent.control.actors import LOG_DEVIATIONS
from curious_agent.neural.devices import normal_like


class SAC(ActorCritic):
    """The actor gives the means and log deviations of a Gaussian, whose draws go through tanh."""

    outputs_per_action = 2

    def targets(
        self,
        rewards: Tensor,
        discounts: Tensor,
        floors: Tensor,
        next_inputs: Tensor,
        rng: np.random.Generator,
    ) -> Tensor:
        means, logs = self.actor.forward(next_inputs).chunk(2, dim=1)
        logs, normal = logs.clamp(*LOG_DEVIATIONS), normal_like(means, rng)
        draws = means + logs.exp() * normal
        log_slopes = 2 * (math.log(2) - draws - softplus(-2 * draws))  # Of tanh.
        log_densities = -(normal.square() + math.log(2 * math.pi)) / 2 - logs - log_slopes
        bonus = -self._settings.temperature * log_densities.sum(dim=1, keepdim=True)
        return rewards + discounts * (self.future(next_inputs, draws.tanh()) + bonus)

    def actor_gradient(self, inputs: Tensor, met: Tensor, rng: np.random.Generator) -> Tensor:
        """Of `mean(temperature * log density - value)`, through the draws."""
        means, logs = self.actor.forward(inputs).chunk(2, dim=1)
        kept = logs.clamp(*LOG_DEVIATIONS)
        noise = kept.exp() * normal_like(means, rng)
        actions, weight = (means + noise).tanh_(), self._settings.temperature / len(means)
        by_draws = self.slope_of_value(inputs, actions) * (1 - actions.square())
        by_draws += 2 * weight * actions
        by_logs = (by_draws * noise - weight) * (kept == logs)
        return self.actor.gradient(torch.cat([by_draws, by_logs], dim=1))
