"""DDPG. With two critics and noise on the target's action, it is TD3."""

import numpy as np
from torch import Tensor

from curious_agent.control.actor_critic import ActorCritic
from curious_agent.neural.devices import normal_like


class DDPG(ActorCritic):
    """The actor's outputs go through tanh."""

    def targets(
        self,
        rewards: Tensor,
        discounts: Tensor,
        floors: Tensor,
        next_inputs: Tensor,
        rng: np.random.Generator,
    ) -> Tensor:
        settings = self._settings
        actions = self.target_actor.forward(next_inputs).tanh_()
        if settings.target_noise:
            noise = settings.target_noise * normal_like(actions, rng).clamp_(-2.5, 2.5)
            actions = actions.add_(noise).clamp_(-1, 1)
        targets = rewards + discounts * self.future(next_inputs, actions)
        return targets.maximum(floors).clamp_(max=0) if settings.clip_targets else targets

    def actor_gradient(self, inputs: Tensor, met: Tensor, rng: np.random.Generator) -> Tensor:
        """Of `mean(penalty * action ** 2) - mean(value)`."""
        penalties = self._settings.action_penalty + self._settings.rest_penalty * met
        actions = self.actor.forward(inputs).tanh_()
        slope = self.slope_of_value(inputs, actions)
        slope.addcmul_(actions, penalties, value=2 / actions.numel())
        return self.actor.gradient(slope.mul_(1 - actions.square()))
