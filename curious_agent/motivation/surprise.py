"""Surprise: an unusually large error of a forward model."""

import numpy as np
import torch

from curious_agent.goals.arrays import Bools, Composite, Floats, Stateful
from curious_agent.goals.modules import WorldSpec
from curious_agent.goals.ring import Ring
from curious_agent.goals.rounds import Episodes, random_stream
from curious_agent.motivation.settings import SurpriseSettings
from curious_agent.neural.network import Adam, Network
from curious_agent.neural.normaliser import Normaliser

BATCH_SIZE = 128
LEARNING_RATE = 1e-3


class ForwardModel(Composite):
    """Predicts the change in the normalised observation from that observation and the action."""

    def __init__(self, spec: WorldSpec, settings: SurpriseSettings, seed: int) -> None:
        size, self._settings, self._seed = spec.observation_size, settings, seed
        sizes = [size + spec.action_size, *[settings.width] * settings.layers, size]
        self._network = Network(sizes, torch.float32, random_stream(seed, "forward weights", 0))
        self._network.silence()  # It starts out expecting that nothing changes.
        self._adam = Adam(self._network, LEARNING_RATE)
        self._normaliser = Normaliser(size)
        self._memory = Ring(settings.memory, rows=(np.float32, (2 * size + spec.action_size,)))
        self._columns = [size, size + spec.action_size]
        self._action_size = spec.action_size

    def errors(self, episodes: Episodes) -> Floats:
        """(W, T, D): the absolute error of each prediction, in the observation's units."""
        inputs, targets = self._scaled(self._rows(episodes))
        errors = (self._network.forward(inputs) - targets).abs().numpy()
        errors = errors * self._normaliser.scales()["deviation"]
        return np.reshape(errors, episodes.observations[:, 1:].shape)

    def learn(self, episodes: Episodes) -> None:
        self._normaliser.update(episodes.seen)
        self._memory.add(rows=self._rows(episodes)[episodes.played.ravel()])
        rng = random_stream(self._seed, "forward model", episodes.round)
        for picks in rng.integers(len(self._memory), size=(self._settings.updates, BATCH_SIZE)):
            inputs, targets = self._scaled(self._memory["rows"][picks])
            self._adam.step(self._network.regression_gradient(inputs, targets))

    def _rows(self, episodes: Episodes) -> Floats:
        before, actions = episodes.observations[:, :-1], episodes.actions[..., : self._action_size]
        rows = np.concatenate([before, actions, np.diff(episodes.observations, axis=1)], axis=2)
        return rows.reshape(-1, rows.shape[2])

    def _scaled(self, rows: Floats) -> tuple[torch.Tensor, torch.Tensor]:
        before, actions, changes = np.split(rows, self._columns, axis=1)
        scales = self._normaliser.scales()
        inputs = np.hstack([((before - scales["mean"]) / scales["deviation"]).clip(-5, 5), actions])
        return torch.from_numpy(inputs), torch.from_numpy(changes / scales["deviation"])

    @property
    def parts(self) -> dict[str, Stateful]:
        return {
            "network": self._network,
            "adam": self._adam,
            "normaliser": self._normaliser,
            "memory": self._memory,
        }


class Surprise(Composite):
    """A module is surprising when the error on one of its coordinates is far above the usual."""

    def __init__(self, spec: WorldSpec, settings: SurpriseSettings, seed: int) -> None:
        self._spec, self._settings = spec, settings
        self._model = ForwardModel(spec, settings, seed)
        floors = settings.min_deviation * spec.tolerances.repeat(spec.goal_size)
        self._usual = Normaliser(spec.coordinates.size, floors)

    def observe(self, episodes: Episodes) -> tuple[Bools, Floats]:
        """Which modules each step was surprising for (W, T, N), and its intrinsic reward (W, T)."""
        settings = self._settings
        surprising = np.zeros((*episodes.pursued.shape, len(self._spec.modules)), dtype=bool)
        rewards = np.zeros(episodes.pursued.shape, dtype=np.float32)
        if not (settings.enabled and len(surprising)):
            return surprising, rewards
        errors = self._model.errors(episodes)
        played = episodes.played
        surprising[played] = self.judge(errors[played]) & (episodes.round >= settings.warm_up)
        self._model.learn(episodes)
        if settings.reward == "surprise":
            rewards[:] = surprising.any(axis=2)
        elif settings.reward == "error":
            rewards[:] = np.linalg.norm(errors, axis=2)
        return surprising, settings.reward_weight * rewards

    def judge(self, errors: Floats) -> Bools:
        """(..., N) from errors (..., D), which are first counted among the usual ones."""
        errors = errors[..., self._spec.coordinates.ravel()]
        self._usual.update(errors)
        usual = self._usual.scales()
        unusual = errors >= usual["mean"] + self._settings.threshold * usual["deviation"]
        return np.asarray(unusual.reshape(*errors.shape[:-1], len(self._spec.modules), -1).any(-1))

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"model": self._model, "usual": self._usual}
