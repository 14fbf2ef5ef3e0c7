"""Proximal policy optimisation, with generalised advantage estimation."""

from typing import Any

import numpy as np
import torch
from gymnasium import Space
from torch import Tensor
from torch.nn.functional import mse_loss

from curious_agent.curiosity.play import Rollout
from curious_agent.curiosity.player import Player
from curious_agent.curiosity.settings import PPOSettings
from curious_agent.goals.arrays import Bools, Composite, Floats, Group, Stateful
from curious_agent.goals.rounds import random_stream
from curious_agent.neural.trainable import Trainable, seeded


def advantages(errors: Floats, ended: Bools, decay: float) -> Floats:
    """(T, W): each step's temporal-difference error plus the later ones of its episode, decayed."""
    sums = errors.copy()
    for step in reversed(range(len(errors) - 1)):
        sums[step] += decay * sums[step + 1] * ~ended[step]
    return sums


def clipped_gain(ratios: Tensor, advantages: Tensor, clip: float) -> Tensor:
    return torch.minimum(ratios * advantages, ratios.clamp(1 - clip, 1 + clip) * advantages).mean()


class PPO(Composite):
    def __init__(
        self,
        observations: Space[Any],
        actions: Space[Any],
        settings: PPOSettings,
        seed: int,
        device: torch.device,
    ) -> None:
        self._settings, self._device = settings, device
        with seeded(random_stream(seed, "player weights", 0)):
            self.player = Player(observations, actions, settings.width, device)
        self._trainable = Trainable(self.player, settings.learning_rate, device)
        self.policy = Group(weights=self._trainable.weights, inputs=self.player.observations)
        """All that acting needs."""

    @torch.no_grad()
    def targets(self, rollout: Rollout, rewards: Floats) -> tuple[Floats, Floats]:
        """Advantages and returns (T, W). Only a termination has no future."""
        values, settings = rollout.values.cpu().numpy(), self._settings
        futures, unseen = np.roll(values, -1, axis=0), rollout.ended.copy()
        unseen[-1] = True
        _, last = self.player(self.player.observations.stored(rollout.after[unseen]))
        futures[unseen] = last.cpu().numpy()
        errors = rewards + settings.discount * futures * ~rollout.terminated - values
        gains = advantages(errors, rollout.ended, settings.discount * settings.trace)
        return gains, gains + values

    def learn(self, rollout: Rollout, rewards: Floats, rng: np.random.Generator) -> None:
        settings, player, device = self._settings, self.player, self._device
        targets = np.array(self.targets(rollout, rewards), np.float32).reshape(2, -1)
        gains, returns = torch.as_tensor(targets, device=device)
        stored = player.observations.stored(rollout.before.reshape(-1, *rollout.before.shape[2:]))
        draws = rollout.draws.flatten(0, 1)
        old = player.odds(rollout.outputs.flatten(0, 1)).log_prob(draws).detach()
        for _ in range(settings.epochs):
            order = torch.as_tensor(rng.permutation(len(draws)), device=device)
            for rows in order.tensor_split(max(len(order) // settings.batch_size, 1)):
                outputs, values = player(stored.index_select(0, rows))
                odds, (spread, mean) = (
                    player.odds(outputs),
                    torch.std_mean(gains[rows], correction=0),
                )
                ratios = (odds.log_prob(draws[rows]) - old[rows]).exp()
                self._trainable.descend(
                    settings.value_weight * mse_loss(values, returns[rows])
                    - clipped_gain(ratios, (gains[rows] - mean) / (spread + 1e-8), settings.clip)
                    - settings.entropy_weight * odds.entropy().mean()
                )
        self._trainable.check()
        player.observations.update(rollout.before)

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"networks": self._trainable, "inputs": self.player.observations}
