"""What all bonuses share: an embedding that is trained to tell which action was taken."""

from abc import abstractmethod
from typing import Any

import numpy as np
import torch
from gymnasium import Space
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn

from curious_agent.curiosity.settings import CuriositySettings
from curious_agent.curiosity.spaces import Actions, Observations
from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Composite, Floats, Memory, Stateful
from curious_agent.goals.rounds import random_stream
from curious_agent.neural.devices import choose_device
from curious_agent.neural.trainable import Trainable, perceptron, seeded

FILTERS, VECTOR_FEATURES = 32, 64
LOSS_SCALE = 200
"""As in the authors' code. It only decides when a gradient is clipped."""


class Bonus(Composite):
    """Transitions in, rewards out. The three arrays may have any leading axes, if the same."""

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        settings: CuriositySettings | None = None,
        seed: int = 0,
        device: str = "auto",
    ) -> None:
        self._settings, self._seed = settings or CuriositySettings(), seed
        self._device, width = choose_device(device), self._settings.width
        self._observations = Observations(observation_space, self._device)
        self._actions, self._memory = Actions(action_space), Memory(lessons=np.array(0))
        with seeded(random_stream(seed, "bonus weights", 0)):
            self.embedding = _embedding(self._observations, width)
            self.features: int = self.embedding(torch.zeros(1, *self._observations.shape)).shape[1]
            # Or the features would shrink, which is the easiest way to predict them.
            self.embedding.append(nn.LayerNorm(self.features, elementwise_affine=False))
            self.inverse = perceptron(2 * self.features, width, self._actions.size)
            self.model = self._make_model(self.features + self._actions.size)
        layers = nn.ModuleList([self.embedding, self.inverse, self.model])
        self._trainable = Trainable(layers, self._settings.learning_rate, self._device)

    def __call__(self, before: ArrayLike, actions: ArrayLike, after: ArrayLike) -> Floats:
        """The rewards of a rollout, with mean 0 and deviation 1. It then learns from the rollout.

        With a mean of 0, the end of an episode is neither sought nor shunned.
        """
        batch = self._batch(before, actions, after)
        rewards = self._score(*batch)
        self._learn(np.asarray(before), *batch)
        scaled = (rewards - rewards.mean()) / (rewards.std() + 1e-8)
        return np.reshape(scaled, self._leading(before))

    def rewards(self, before: ArrayLike, actions: ArrayLike, after: ArrayLike) -> Floats:
        """In the method's own unit. Nothing is learned."""
        return self._score(*self._batch(before, actions, after)).reshape(self._leading(before))

    def learn(self, before: ArrayLike, actions: ArrayLike, after: ArrayLike) -> None:
        self._learn(np.asarray(before), *self._batch(before, actions, after))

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
    def _score(self, before: Tensor, codes: Tensor, after: Tensor) -> Floats:
        rng, rewards = self._random("bonus"), []
        pieces = (each.split(self._settings.batch_size) for each in (before, codes, after))
        for first, code, second in zip(*pieces, strict=True):
            conditions = torch.cat([self._embed(first), code], dim=1)
            rewards.append(self._reward(conditions, self._embed(second), rng))
        return torch.cat(rewards).cpu().numpy()

    def _learn(self, seen: NDArray[Any], before: Tensor, codes: Tensor, after: Tensor) -> None:
        rng = self._random("bonus training")
        for _ in range(self._settings.epochs):
            order = torch.as_tensor(rng.permutation(len(codes)), device=self._device)
            for rows in order.split(self._settings.batch_size):
                now, then = self._embed(before[rows]), self._embed(after[rows])
                self._trainable.descend(LOSS_SCALE * self.loss(now, codes[rows], then, rng))
        self._trainable.check()
        self._observations.update(seen)
        self._memory["lessons"] += 1

    def _embed(self, stored: Tensor) -> Tensor:
        return torch.as_tensor(self.embedding(self._observations.inputs(stored)))

    def _random(self, purpose: str) -> np.random.Generator:
        return random_stream(self._seed, purpose, int(self._memory["lessons"]))

    def _leading(self, observations: ArrayLike) -> tuple[int, ...]:
        shape = np.shape(observations)
        return shape[: len(shape) - len(self._observations.space.shape)]

    def _batch(self, *transitions: ArrayLike) -> tuple[Tensor, Tensor, Tensor]:
        before, actions, after = arrays = [np.asarray(each) for each in transitions]
        leading, seen = self._leading(before), self._observations.space
        spaces = {"before": seen, "actions": self._actions.space, "after": seen}
        for (name, space), array in zip(spaces.items(), arrays, strict=True):
            if array.shape != (*leading, *space.shape) or not array.size:
                raise CuriousError(
                    f"{name} has the shape {array.shape}; expected the same leading axes on all"
                    f" three arrays, none of them empty, and then {space.shape}"
                )
            if space.dtype == np.uint8 and array.dtype.kind == "f":
                raise CuriousError(f"{name} must be bytes, as its space says, not {array.dtype}")
            if array.dtype.kind == "f" and not np.isfinite(array).all():
                raise CuriousError(f"{name} has a value that is not finite")
        first, second = (
            self._observations.stored(each.reshape(-1, *seen.shape)) for each in (before, after)
        )
        return first, torch.as_tensor(self._actions.codes(actions), device=self._device), second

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
