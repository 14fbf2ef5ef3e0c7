"""What all bonuses share: an embedding that is trained to tell which action was taken."""

from abc import abstractmethod
from typing import Any

import numpy as np
import torch
from gymnasium import Space
from numpy.typing import ArrayLike
from torch import Tensor, nn

from curious_agent.curiosity.settings import CuriositySettings
from curious_agent.curiosity.spaces import Actions, Observations, is_picture
from curious_agent.curiosity.transitions import Transitions
from curious_agent.goals.arrays import Composite, Floats, Ints, Memory, Stateful
from curious_agent.goals.rounds import random_stream
from curious_agent.neural.devices import choose_device
from curious_agent.neural.trainable import Trainable, perceptron, seeded

FILTERS, VECTOR_FEATURES = 32, 64
LOSS_SCALE = 200
"""As in the authors' code. It only decides when a gradient is clipped."""


class Bonus(Composite):
    """Transitions in, rewards out. The three arrays have the same leading axes, time first."""

    level: float | None = None
    """The mean reward of the last call, in the method's own unit."""

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        settings: CuriositySettings | None = None,
        seed: int = 0,
        device: str = "auto",
    ) -> None:
        self._settings, self._seed = settings or CuriositySettings(), seed
        where, width = choose_device(device, is_picture(observation_space)), self._settings.width
        self._observations = Observations(observation_space, where)
        self._actions, self._memory = Actions(action_space), Memory(lessons=np.array(0))
        with seeded(random_stream(seed, "bonus weights", 0)):
            self.embedding = _embedding(self._observations, width)
            self.features: int = self.embedding(torch.zeros(1, *self._observations.shape)).shape[1]
            # Or the features would shrink, which is the easiest way to predict them.
            self.embedding.append(nn.LayerNorm(self.features, elementwise_affine=False))
            self.inverse = perceptron(2 * self.features, width, self._actions.size)
            self.model = self._make_model(self.features + self._actions.size)
        layers = nn.ModuleList([self.embedding, self.inverse, self.model])
        self._trainable = Trainable(layers, self._settings.learning_rate, where)

    def __call__(self, before: ArrayLike, actions: ArrayLike, after: ArrayLike) -> Floats:
        """The rewards of a rollout, with mean 0 and deviation 1. It then learns from the rollout.

        With a mean of 0, the end of an episode is neither sought nor shunned.
        """
        batch = Transitions(self._observations, self._actions, before, actions, after)
        rewards = self._score(batch)
        self._learn(batch)
        self.level = float(rewards.mean())
        return np.asarray((rewards - rewards.mean()) / (rewards.std() + 1e-8))

    def rewards(self, before: ArrayLike, actions: ArrayLike, after: ArrayLike) -> Floats:
        """In the method's own unit. Nothing is learned."""
        return self._score(Transitions(self._observations, self._actions, before, actions, after))

    def learn(self, before: ArrayLike, actions: ArrayLike, after: ArrayLike) -> None:
        self._learn(Transitions(self._observations, self._actions, before, actions, after))

    def loss(self, now: Tensor, codes: Tensor, then: Tensor, rng: np.random.Generator) -> Tensor:
        """From the embeddings before and after, and the actions' codes."""
        guess = self._actions.loss(self.inverse(torch.cat([now, then], dim=1)), codes)
        if self._settings.stop_gradient:
            now, then = now.detach(), then.detach()
        own = self._model_loss(torch.cat([now, codes], dim=1), then, rng)
        return self._settings.action_weight * guess + own

    @abstractmethod
    def _make_model(self, conditions: int) -> Any:
        """Of the next embedding, given a condition: the embedding before, and the action."""

    @abstractmethod
    def _model_loss(self, conditions: Tensor, then: Tensor, rng: np.random.Generator) -> Tensor: ...

    @abstractmethod
    def _reward(self, conditions: Tensor, then: Tensor, rng: np.random.Generator) -> Tensor: ...

    @torch.no_grad()
    def _score(self, batch: Transitions) -> Floats:
        rng, rewards = self._random("bonus"), np.empty(len(batch.order), np.float32)
        for rows in self._pieces(batch.order):
            now, codes, then = batch.embedded(rows, self.embedding)
            rewards[rows] = self._reward(torch.cat([now, codes], dim=1), then, rng).cpu().numpy()
        return rewards.reshape(batch.shape)

    def _learn(self, batch: Transitions) -> None:
        rng = self._random("bonus training")
        for _ in range(self._settings.epochs):
            for rows in self._pieces(batch.shuffled(rng)):
                loss = self.loss(*batch.embedded(rows, self.embedding), rng)
                self._trainable.descend(LOSS_SCALE * loss)
        self._trainable.check()
        self._observations.update(batch.before)
        self._memory["lessons"] += 1

    def _pieces(self, rows: Ints) -> list[Ints]:
        size = self._settings.batch_size
        return [rows[start : start + size] for start in range(0, len(rows), size)]

    def _random(self, purpose: str) -> np.random.Generator:
        return random_stream(self._seed, purpose, int(self._memory["lessons"]))

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"model": self._trainable, "inputs": self._observations, "memory": self._memory}


def _embedding(observations: Observations, width: int) -> nn.Sequential:
    if not observations.pictures:
        return perceptron(observations.size, width, VECTOR_FEATURES, activation=nn.ELU)
    layers: list[nn.Module] = []
    for channels in (observations.shape[0], FILTERS, FILTERS, FILTERS):
        layers += [nn.Conv2d(channels, FILTERS, 3, stride=2, padding=1), nn.ELU(inplace=True)]
    return nn.Sequential(*layers, nn.Flatten())
