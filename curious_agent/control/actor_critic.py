"""What DDPG and SAC share: the networks, the critics' update, and the slow copies."""

from abc import abstractmethod
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from curious_agent.control.settings import LearnerSettings
from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Arrays, Bools, Composite, Floats, Stateful
from curious_agent.neural.devices import CPU
from curious_agent.neural.network import Network
from curious_agent.neural.soap import MOST_AXES, Soap


class Batch(NamedTuple):
    """Transitions, with their observations and goals encoded as inputs."""

    inputs: Floats
    actions: Floats
    rewards: Floats
    next_inputs: Floats
    met: Bools
    terminal: Bools
    floors: Floats
    """No return is taken to be lower. Only `clip_targets` uses them."""


class ActorCritic(Composite):
    """A critic's inputs end with the action."""

    outputs_per_action = 1

    def __init__(
        self,
        inputs: int,
        actions: int,
        settings: LearnerSettings,
        rng: np.random.Generator,
        device: torch.device = CPU,
    ) -> None:
        self._settings, self._action_size = settings, actions
        self.tensor = partial(torch.as_tensor, device=device)
        hidden = [settings.width] * settings.layers
        network = partial(Network, precision=_precision(settings, device), rng=rng, device=device)
        self.actor = network([inputs, *hidden, self.outputs_per_action * actions])
        self.critics = [network([inputs + actions, *hidden, 1]) for _ in range(settings.critics)]
        self.target_critics = [critic.copy() for critic in self.critics]
        self.target_actor, self.average_actor = self.actor.copy(), self.actor.copy()
        most_axes = MOST_AXES if settings.optimiser == "soap" else 0
        rates = settings.learning_rate, settings.weight_decay
        updates = settings.full_rate_actions * settings.updates_per_action
        self._actor_adam = Soap(self.actor, *rates, most_axes, updates / settings.actor_every)
        self._critic_adams = [Soap(each, *rates, most_axes, updates) for each in self.critics]

    @abstractmethod
    def targets(
        self,
        rewards: Tensor,
        discounts: Tensor,
        floors: Tensor,
        next_inputs: Tensor,
        rng: np.random.Generator,
    ) -> Tensor:
        """One-step returns. They, the rewards, the discounts and the floors are (B, 1)."""

    @abstractmethod
    def actor_gradient(self, inputs: Tensor, met: Tensor, rng: np.random.Generator) -> Tensor:
        """`met` (B, 1) is 1 where the goal is met, else 0."""

    def future(self, next_inputs: Tensor, actions: Tensor) -> Tensor:
        """The lowest of the target critics' values."""
        rows = torch.cat([next_inputs, actions], dim=1)
        return torch.stack([critic.forward(rows) for critic in self.target_critics]).amin(dim=0)

    def slope_of_value(self, inputs: Tensor, actions: Tensor) -> Tensor:
        """Of `-mean(value)` by the actions, according to the first critic."""
        values = self.critics[0].forward(torch.cat([inputs, actions], dim=1))
        slope = torch.full_like(values, -1 / len(values))
        return self.critics[0].input_gradient(slope, last=self._action_size)

    @torch.inference_mode()
    def train(self, batch: Batch, rng: np.random.Generator) -> None:
        """Update on each `batch_size` rows in turn, then move the slow copies once."""
        settings = self._settings
        columns = batch.rewards, settings.discount * ~batch.terminal, batch.met, batch.floors
        rewards, discounts, met, floors = self.tensor(np.array(columns, "f"))[..., None]
        targets = self.targets(rewards, discounts, floors, self.tensor(batch.next_inputs), rng)
        rows = self.tensor(np.hstack([batch.inputs, batch.actions]))
        pieces = (column.split(settings.batch_size) for column in (rows, targets, met))
        for index, (some, their_targets, their_met) in enumerate(zip(*pieces, strict=True)):
            for critic, adam in zip(self.critics, self._critic_adams, strict=True):
                adam.step(critic.regression_gradient(some, their_targets))
            if index % settings.actor_every == 0:
                inputs = some[:, : -self._action_size]
                self._actor_adam.step(self.actor_gradient(inputs, their_met, rng))
        if not all(net.parameters.sum().isfinite() for net in (self.actor, *self.critics)):
            raise CuriousError("the loss has turned NaN; a lower learner.learning_rate may help")
        for target, critic in zip(self.target_critics, self.critics, strict=True):
            target.follow(critic, settings.target_rate)
        self.target_actor.follow(self.actor, settings.target_rate)
        self.average_actor.follow(self.actor, settings.averaging_rate)

    def actor_weights(self) -> Arrays:
        """A copy of the averaged actor's."""
        layers = self.actor.split(self.average_actor.parameters.to(CPU, copy=True))
        return {
            f"{name}.{index}": tensor.numpy()
            for index, layer in enumerate(layers)
            for name, tensor in zip(("weight", "bias"), layer, strict=True)
        }

    @property
    def parts(self) -> dict[str, Stateful]:
        parts: dict[str, Stateful] = {"actor": self.actor, "actor_adam": self._actor_adam}
        parts |= {"target_actor": self.target_actor, "average_actor": self.average_actor}
        for i, critic in enumerate(self.critics):
            parts |= {f"critic{i}": critic, f"critic{i}_adam": self._critic_adams[i]}
            parts[f"target_critic{i}"] = self.target_critics[i]
        return parts


def _precision(settings: LearnerSettings, device: torch.device) -> torch.dtype:
    auto = settings.precision == "auto" and device == CPU
    native = auto and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if native or settings.precision == "bfloat16" else torch.float32
