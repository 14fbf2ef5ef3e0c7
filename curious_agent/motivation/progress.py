"""Competence and absolute learning progress, as in CURIOUS."""

import numpy as np

from curious_agent.goals.arrays import Arrays, Bools, Floats, Ints

BEYOND_CHANCE = 3.5
"""Standard deviations of the difference between two windows, at their largest."""


def mixed_odds(values: Floats, uniform_share: float) -> Floats:
    """In proportion to `values`, but for `uniform_share`. Uniform if all are 0."""
    uniform = np.full(len(values), 1 / len(values))
    if not values.any():
        return uniform
    shares = values / values.sum()  # First, since a product of tiny values would be rounded.
    return np.asarray(uniform_share * uniform + (1 - uniform_share) * shares)


class LearningProgress:
    """Compares each module's newest `window` outcomes with the `window` before them."""

    def __init__(self, modules: int, window: int) -> None:
        self._outcomes = np.zeros((modules, 2 * window), dtype=bool)  # Newest first.
        self._counts = np.zeros(modules, dtype=np.int64)

    def record(self, modules: Ints, successes: Bools) -> None:
        for module, success in zip(modules, successes, strict=True):
            self._outcomes[module] = np.roll(self._outcomes[module], 1)
            self._outcomes[module, 0] = success
            self._counts[module] += 1

    def competence(self) -> Floats:
        return self._window_means(0)

    def progress(self) -> Floats:
        """Half the change in competence. Forgetting counts as much as learning."""
        return np.abs(self._window_means(0) - self._window_means(1)) / 2

    def setbacks(self) -> Bools:
        """Whose competence has fallen further than bad luck would explain."""
        window = self._outcomes.shape[1] // 2
        fall = self._window_means(1) - self._window_means(0)
        return np.asarray(
            (self._counts >= 2 * window) & (fall > BEYOND_CHANCE / (2 * window) ** 0.5)
        )

    def _window_means(self, age: int) -> Floats:
        """Until a module has two full windows, each is half of what it has. Two are too few."""
        widths = np.minimum(self._counts, self._outcomes.shape[1]) // 2
        return np.array(
            [
                outcomes[age * width : (age + 1) * width].mean() if count > 2 else 0.0
                for outcomes, width, count in zip(self._outcomes, widths, self._counts, strict=True)
            ]
        )

    def state(self) -> Arrays:
        return {"outcomes": self._outcomes, "counts": self._counts}

    def restore(self, state: Arrays) -> None:
        self._outcomes[:], self._counts[:] = state["outcomes"], state["counts"]
