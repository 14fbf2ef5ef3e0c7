"""DDPG for rewards of -1 or 0, on inputs that are already encoded."""

import numpy as np
import torch
from torch import Tensor

from curious_agent.control.network import Adam, Network
from curious_agent.control.settings import LearnerSettings
from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Arrays, Composite, Floats, Stateful


class DDPG(Composite):
    """The actor's outputs go through tanh. The critic's inputs end with the action."""

    def __init__(
        self, inputs: int, actions: int, settings: LearnerSettings, rng: np.random.Generator
    ) -> None:
        self._settings = settings
        hidden, precision = [settings.width] * settings.layers, _precision(settings)
        shapes = ([inputs, *hidden, actions], [inputs + actions, *hidden, 1])
        self.actor, self.critic = (Network(sizes, precision, rng) for sizes in shapes)
        self.target_actor, self.target_critic = (Network(sizes, precision, rng) for sizes in shapes)
        self.average_actor = Network(shapes[0], precision, rng)
        self._follow(1, 1)
        self._actor_adam = Adam(self.actor, settings.learning_rate)
        self._critic_adam = Adam(self.critic, settings.learning_rate)

    def targets(self, rewards: Tensor, next_inputs: Tensor) -> Tensor:
        """One-step returns (B, 1), clipped to what rewards of -1 or 0 can add up to."""
        discount = self._settings.discount
        actions = self.target_actor.forward(next_inputs).tanh_()
        future = self.target_critic.forward(torch.cat([next_inputs, actions], dim=1))
        return (rewards[:, None] + discount * future).clamp_(-1 / (1 - discount), 0)

    def critic_gradient(self, inputs_and_actions: Tensor, targets: Tensor) -> Tensor:
        """Of the mean squared error of the values."""
        errors = self.critic.forward(inputs_and_actions).sub_(targets)
        return self.critic.gradient(errors.mul_(2 / len(errors)))

    def actor_gradient(self, inputs: Tensor, penalties: Tensor) -> Tensor:
        """Of `mean(penalty * action ** 2) - mean(value)`, with a penalty (B, 1) for each row."""
        actions = self.actor.forward(inputs).tanh_()
        count, size = actions.shape
        values = self.critic.forward(torch.cat([inputs, actions], dim=1))
        slope = self.critic.input_gradient(torch.full_like(values, -1 / count), last=size)
        slope.addcmul_(actions, penalties, value=2 / (count * size))
        return self.actor.gradient(slope.mul_(1 - actions.square()))

    @torch.inference_mode()
    def train(self, inputs: Floats, actions: Floats, rewards: Floats, next_inputs: Floats) -> None:
        """Update on each `batch_size` rows in turn, then move the target networks once."""
        size = self._settings.batch_size
        targets = self.targets(torch.from_numpy(rewards), torch.from_numpy(next_inputs))
        rows = torch.from_numpy(np.hstack([inputs, actions]))
        met = torch.from_numpy(rewards[:, None] + 1)
        penalties = self._settings.action_penalty + self._settings.rest_penalty * met
        batches = zip(rows.split(size), targets.split(size), penalties.split(size), strict=True)
        for index, (batch, batch_targets, batch_penalties) in enumerate(batches):
            self._critic_adam.step(self.critic_gradient(batch, batch_targets))
            if index % self._settings.actor_every == 0:
                self._actor_adam.step(
                    self.actor_gradient(batch[:, : inputs.shape[1]], batch_penalties)
                )
        if not (self.critic.parameters.sum() + self.actor.parameters.sum()).isfinite():
            raise CuriousError("the loss has turned NaN; a lower learner.learning_rate may help")
        self._follow(self._settings.target_rate, self._settings.averaging_rate)

    def actor_weights(self) -> Arrays:
        """A copy, named as `Policy` expects."""
        layers = self.actor.split(self.average_actor.parameters.clone())
        return {
            f"{name}.{index}": tensor.numpy()
            for index, layer in enumerate(layers)
            for name, tensor in zip(("weight", "bias"), layer, strict=True)
        }

    def _follow(self, target_rate: float, averaging_rate: float) -> None:
        for follower, leader, rate in (
            (self.target_actor, self.actor, target_rate),
            (self.target_critic, self.critic, target_rate),
            (self.average_actor, self.actor, averaging_rate),
        ):
            follower.parameters.lerp_(leader.parameters, rate)
            follower.refresh()

    @property
    def parts(self) -> dict[str, Stateful]:
        return {
            "actor": self.actor,
            "critic": self.critic,
            "average_actor": self.average_actor,
            "target_actor": self.target_actor,
            "target_critic": self.target_critic,
            "actor_adam": self._actor_adam,
            "critic_adam": self._critic_adam,
        }


def _precision(settings: LearnerSettings) -> torch.dtype:
    native = settings.precision == "auto" and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if native or settings.precision == "bfloat16" else torch.float32
