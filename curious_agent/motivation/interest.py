"""How much each module deserves practice."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Bools, Composite, Floats, Ints, Memory, Stateful
from curious_agent.motivation.history import History
from curious_agent.motivation.influence import Influence
from curious_agent.motivation.progress import LearningProgress, mixed_odds
from curious_agent.motivation.settings import SelectorSettings

HABITUATION = 5
"""Surprising episodes after which a module's surprise counts half."""
UNFINISHED_WEIGHT = 0.2
"""Of what is left to learn of a module that responds, which counts also while progress stalls."""
BANDIT_RATE = 0.1
BANDIT_FLOOR = 0.1
"""Added to each value, so that no module is starved."""


class Interest(Stateful, Protocol):
    def observe(self, history: History, counted: Bools) -> None:
        """Learn from a round. Only the `counted` episodes measure competence."""

    def competence(self) -> Floats: ...

    def progress(self) -> Floats: ...

    def odds(self) -> Floats: ...

    def setbacks(self) -> Bools:
        """The modules for which the world seems to have changed. The papers look for none."""
        return np.zeros(len(self.competence()), dtype=bool)


def fading(ages: Ints) -> Floats:
    """What is left of a surprise after `ages` episodes, in CWYC."""
    return np.where(ages < 100, 0.99**ages, 0)


def aged(ages: Ints, happened: Bools) -> Ints:
    """`ages` after more episodes, given in which of them (W, ...) each thing happened."""
    for episode in happened:
        ages = np.where(episode, 0, ages + 1)
    return ages


class ProportionalInterest(Composite, Interest):
    """Odds in proportion to absolute learning progress, as in CURIOUS."""

    def __init__(self, modules: int, settings: SelectorSettings) -> None:
        self._settings = settings
        self._progress = LearningProgress(modules, settings.window)

    def observe(self, history: History, counted: Bools) -> None:
        self._progress.record(history.episodes.modules[counted], history.successes[counted])

    def competence(self) -> Floats:
        return self._progress.competence()

    def progress(self) -> Floats:
        return self._progress.progress()

    def odds(self) -> Floats:
        values = np.asarray(self.values(), dtype=float)
        if values.shape != self.progress().shape or not (np.isfinite(values) & (values >= 0)).all():
            raise CuriousError(
                f"{type(self).__name__}.values must give each module a finite number of at least 0"
            )
        return mixed_odds(values, self._settings.uniform_share)

    def values(self) -> ArrayLike:
        """(N,), none below 0: what practice of each module is worth. Override it for a new rule."""
        return self.progress()

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"progress": self._progress}


class SoftmaxInterest(ProportionalInterest):
    """The other rule of CURIOUS."""

    def values(self) -> Floats:
        progress = self.progress()
        return np.asarray(np.exp((progress - progress.max()) / self._settings.temperature))


class ProgressInterest(ProportionalInterest):
    """Learning progress, started off by a module's first few surprises and by influence on it."""

    def __init__(self, modules: int, settings: SelectorSettings) -> None:
        super().__init__(modules, settings)
        self._memory = Memory(surprises=np.zeros(modules, dtype=int))
        self._influence = Influence(modules)

    def observe(self, history: History, counted: Bools) -> None:
        super().observe(history, counted)
        self._influence.observe(history)
        self._memory["surprises"] += history.surprising.any(axis=1).sum(axis=0)

    def setbacks(self) -> Bools:
        return self._progress.setbacks()

    def values(self) -> Floats:
        surprises = self._memory["surprises"]
        novelty = (surprises > 0) * 0.5 ** (surprises / HABITUATION)
        values = self.progress() + self._settings.surprise_weight * novelty
        responds = np.maximum(self.competence(), self._influence.strengths())
        return np.asarray(values + UNFINISHED_WEIGHT * responds * (1 - self.competence()))

    @property
    def parts(self) -> dict[str, Stateful]:
        return super().parts | {"memory": self._memory, "influence": self._influence}


class BanditInterest(Composite, Interest):
    """CWYC's bandit, whose reward is a module's share of the round's progress, plus surprise."""

    def __init__(self, modules: int, settings: SelectorSettings) -> None:
        self._settings = settings
        self._memory = Memory(
            outcomes=np.zeros((modules, settings.window), dtype=bool),  # Newest first.
            changes=np.zeros(modules),
            values=np.zeros(modules),
            ages=np.full(modules, 100),
        )

    def observe(self, history: History, counted: Bools) -> None:
        memory, before = self._memory, self.competence()
        chosen, successes = history.episodes.modules[counted], history.successes[counted]
        for module, success in zip(chosen, successes, strict=True):
            memory["outcomes"][module] = [success, *memory["outcomes"][module, :-1]]
        changes = memory["changes"] = np.abs(self.competence() - before)
        memory["ages"] = aged(memory["ages"], history.surprising.max(axis=1))
        rewards = changes / (changes.sum() or 1)
        rewards += self._settings.surprise_weight * fading(memory["ages"])
        values = memory["values"] + BANDIT_RATE * (rewards - memory["values"])
        memory["values"] = np.where(values > 0.001, values, 0)

    def competence(self) -> Floats:
        return np.asarray(self._memory["outcomes"].mean(axis=1))

    def progress(self) -> Floats:
        return self._memory["changes"]

    def odds(self) -> Floats:
        return mixed_odds(self._memory["values"] + BANDIT_FLOOR, self._settings.uniform_share)

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"memory": self._memory}
