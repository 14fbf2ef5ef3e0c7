"""Surprise: an unusually large error in predicting a step."""

import numpy as np

from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Bools, Composite, Floats, Stateful
from curious_agent.goals.modules import WorldSpec
from curious_agent.goals.rounds import Episodes
from curious_agent.motivation.predictors import BayesianModel, ForwardModel
from curious_agent.motivation.settings import SurpriseSettings
from curious_agent.motivation.signal import SurpriseSignal
from curious_agent.neural.normaliser import Normaliser
from curious_agent.settings import own_class

SIGNALS: dict[str, type[SurpriseSignal]] = {"forward": ForwardModel, "bayesian": BayesianModel}


def signal_class(name: str) -> type[SurpriseSignal]:
    return SIGNALS.get(name) or own_class(name, SurpriseSignal)  # type: ignore[type-abstract]


class Surprise(Composite):
    """A module is surprising when one of its errors is far above the usual."""

    def __init__(self, spec: WorldSpec, settings: SurpriseSettings, seed: int) -> None:
        self._spec, self._settings = spec, settings
        self._model = signal_class(settings.signal)(spec, settings, seed)
        floors = settings.min_deviation * spec.tolerances.repeat(self._model.columns.shape[1])
        self._usual = Normaliser(len(floors), floors)

    def observe(self, episodes: Episodes) -> tuple[Bools, Floats]:
        """Which modules each step was surprising for (W, T, N), and its intrinsic reward (W, T)."""
        settings = self._settings
        surprising = np.zeros((*episodes.pursued.shape, len(self._spec.modules)), dtype=bool)
        rewards = np.zeros(episodes.pursued.shape, dtype=np.float32)
        if not (settings.enabled and len(surprising)):
            return surprising, rewards
        errors = self._model.errors(episodes)
        played, columns = episodes.played, self._model.columns
        if errors.shape[:-1] != played.shape or errors.shape[-1] <= columns.max():
            raise CuriousError(
                f"{settings.signal} gave errors of shape {errors.shape}, not {surprising.shape}"
            )
        surprising[played] = self.judge(errors[played]) & (episodes.round >= settings.warm_up)
        self._model.learn(episodes)
        if settings.reward == "surprise":
            rewards[:] = surprising.any(axis=2)
        elif settings.reward == "error":
            rewards[:] = np.linalg.norm(errors, axis=2)
        return surprising, settings.reward_weight * rewards

    def judge(self, errors: Floats) -> Bools:
        """(..., N) from the model's errors, which are first counted among the usual ones."""
        errors = errors[..., self._model.columns.ravel()]
        self._usual.update(errors)
        usual = self._usual.scales()
        unusual = errors >= usual["mean"] + self._settings.threshold * usual["deviation"]
        return np.asarray(unusual.reshape(*errors.shape[:-1], len(self._spec.modules), -1).any(-1))

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"model": self._model, "usual": self._usual}
