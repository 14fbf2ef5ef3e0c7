"""Models of what a step does, whose errors are the signal of surprise."""

import math
from abc import abstractmethod

import numpy as np
import torch
from torch import Tensor

from curious_agent.curiosity.cvae import Cvae
from curious_agent.goals.arrays import Floats, Ints, Stateful
from curious_agent.goals.modules import WorldSpec
from curious_agent.goals.ring import Ring
from curious_agent.goals.rounds import Episodes, random_stream
from curious_agent.motivation.settings import SurpriseSettings
from curious_agent.motivation.signal import SurpriseSignal
from curious_agent.neural.devices import CPU
from curious_agent.neural.network import Adam, Network
from curious_agent.neural.normaliser import Normaliser
from curious_agent.neural.trainable import Trainable, seeded

BATCH_SIZE = 128
LEARNING_RATE = 1e-3
LATENT, SAMPLES = 4, 4
BLUR = 0.1
"""Tolerances: the deviation of an outcome's change around what the CVAE decodes."""


class Predictor(SurpriseSignal):
    def __init__(self, spec: WorldSpec, settings: SurpriseSettings, seed: int) -> None:
        super().__init__(spec, settings, seed)
        size = spec.observation_size
        self._normaliser = Normaliser(size)
        self._memory = Ring(settings.memory, rows=(np.float32, (2 * size + spec.action_size,)))

    def errors(self, episodes: Episodes) -> Floats:
        rng = random_stream(self.seed, "surprise", episodes.round)
        return self._errors(*self._split(self._rows(episodes)), rng).reshape(
            *episodes.pursued.shape, -1
        )

    def learn(self, episodes: Episodes) -> None:
        self._normaliser.update(episodes.seen)
        self._memory.add(rows=self._rows(episodes)[episodes.played.ravel()])
        rng = random_stream(self.seed, "forward model", episodes.round)
        for picks in rng.integers(len(self._memory), size=(self.settings.updates, BATCH_SIZE)):
            self._update(*self._split(self._memory["rows"][picks]), rng)

    @abstractmethod
    def _errors(self, inputs: Tensor, changes: Floats, rng: np.random.Generator) -> Floats: ...

    @abstractmethod
    def _update(self, inputs: Tensor, changes: Floats, rng: np.random.Generator) -> None: ...

    def _rows(self, episodes: Episodes) -> Floats:
        before, actions = (
            episodes.observations[:, :-1],
            episodes.actions[..., : self.spec.action_size],
        )
        rows = np.concatenate([before, actions, np.diff(episodes.observations, axis=1)], axis=2)
        return rows.reshape(-1, rows.shape[2])

    def _split(self, rows: Floats) -> tuple[Tensor, Floats]:
        """The normalised observation with the action, and the observation's change."""
        size, scales = self.spec.observation_size, self._normaliser.scales()
        before, actions, changes = np.split(rows, [size, -size], axis=1)
        inputs = np.hstack([((before - scales["mean"]) / scales["deviation"]).clip(-5, 5), actions])
        return torch.from_numpy(inputs), changes

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"normaliser": self._normaliser, "memory": self._memory}


class ForwardModel(Predictor):
    """Predicts the change in the normalised observation. It has an error for each coordinate."""

    def __init__(self, spec: WorldSpec, settings: SurpriseSettings, seed: int) -> None:
        super().__init__(spec, settings, seed)
        size, self.columns = spec.observation_size, spec.coordinates
        sizes = [size + spec.action_size, *[settings.width] * settings.layers, size]
        self._network = Network(sizes, torch.float32, random_stream(seed, "forward weights", 0))
        self._network.silence()  # It starts out expecting that nothing changes.
        self._adam = Adam(self._network, LEARNING_RATE)

    def _errors(self, inputs: Tensor, changes: Floats, rng: np.random.Generator) -> Floats:
        errors = (self._network.forward(inputs) - self._targets(changes)).abs().numpy()
        return np.asarray(errors * self._normaliser.scales()["deviation"])

    def _update(self, inputs: Tensor, changes: Floats, rng: np.random.Generator) -> None:
        self._adam.step(self._network.regression_gradient(inputs, self._targets(changes)))

    def _targets(self, changes: Floats) -> Tensor:
        return torch.from_numpy(changes / self._normaliser.scales()["deviation"])

    @property
    def parts(self) -> dict[str, Stateful]:
        return super().parts | {"network": self._network, "adam": self._adam}


class BayesianModel(Predictor):
    """A CVAE of the change in one module's outcome, which is told the module.

    A module's error is the miss that would be as improbable as its change, if the blur were all.
    """

    def __init__(self, spec: WorldSpec, settings: SurpriseSettings, seed: int) -> None:
        super().__init__(spec, settings, seed)
        conditions = spec.observation_size + spec.action_size + len(spec.modules)
        with seeded(random_stream(seed, "forward weights", 0)):
            self._cvae = Cvae(conditions, spec.goal_size, LATENT, settings.width)
        for tensor in self._cvae.decoder[-1].parameters():  # It expects that nothing changes.
            torch.nn.init.zeros_(tensor)
        self._trainable = Trainable(self._cvae, LEARNING_RATE, CPU)

    @torch.no_grad()
    def _errors(self, inputs: Tensor, changes: Floats, rng: np.random.Generator) -> Floats:
        spec, nats = self.spec, []
        for module in range(len(spec.modules)):
            pair = self._pair(inputs, changes, np.full(len(inputs), module))
            nats.append(self._cvae.surprise(*pair, BLUR, SAMPLES, rng).numpy())
        least = spec.goal_size * math.log(BLUR * math.sqrt(2 * math.pi))
        return np.asarray(
            np.sqrt(2 * (np.transpose(nats) - least).clip(0)) * BLUR * spec.tolerances
        )

    def _update(self, inputs: Tensor, changes: Floats, rng: np.random.Generator) -> None:
        modules = rng.integers(len(self.spec.modules), size=len(inputs))
        error, divergence = self._cvae.losses(*self._pair(inputs, changes, modules), rng)
        self._trainable.descend(error * self.spec.goal_size / BLUR**2 + divergence * LATENT)

    def _pair(self, inputs: Tensor, changes: Floats, modules: Ints) -> tuple[Tensor, Tensor]:
        spec = self.spec
        moves = np.take_along_axis(changes, spec.coordinates[modules], axis=1)
        conditions = torch.cat([inputs, torch.eye(len(spec.modules))[modules]], dim=1)
        return conditions, torch.from_numpy(moves / spec.tolerances[modules, None]).float()

    @property
    def parts(self) -> dict[str, Stateful]:
        return super().parts | {"cvae": self._trainable}
