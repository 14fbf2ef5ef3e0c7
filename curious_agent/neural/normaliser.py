"""Running statistics of a stream of vectors."""

import numpy as np

from curious_agent.goals.arrays import Arrays, Floats


class Normaliser:
    """The mean and standard deviation of every vector so far."""

    def __init__(self, size: int, min_deviation: float | Floats = 0.01) -> None:
        """The floor keeps a coordinate that has not moved yet from being scaled without bound."""
        self._moments = np.zeros((3, size))  # Sums of the powers 0, 1 and 2.
        self._min_deviation = min_deviation

    def update(self, vectors: Floats) -> None:
        rows = vectors.reshape(-1, vectors.shape[-1]).astype(np.float64)
        self._moments += [(rows**power).sum(axis=0) for power in range(3)]

    def scales(self) -> Arrays:
        _, mean, square = self._moments / np.maximum(self._moments[0], 1)
        deviation = np.sqrt(np.maximum(square - mean**2, self._min_deviation**2))
        return {"mean": mean.astype(np.float32), "deviation": deviation.astype(np.float32)}

    def scaled(self, vectors: Floats) -> Floats:
        """As they are, until there has been an update."""
        scales = self.scales()
        return (vectors - scales["mean"]) / scales["deviation"] if self._moments[0, 0] else vectors

    def state(self) -> Arrays:
        return {"moments": self._moments}

    def restore(self, state: Arrays) -> None:
        self._moments[:] = state["moments"]
