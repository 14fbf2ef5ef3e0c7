"""Be surprised by any sudden movement: python own_surprise.py [STEPS]"""

import sys

import numpy as np
from numpy.typing import NDArray

import curious_agent


class Movement(curious_agent.SurpriseSignal):
    def errors(self, episodes: curious_agent.Episodes) -> NDArray[np.floating]:
        """(worlds, steps, modules): how far each module's outcome has moved."""
        outcomes = episodes.observations[..., self.spec.coordinates]
        return np.asarray(np.linalg.norm(np.diff(outcomes, axis=1), axis=-1))


if __name__ == "__main__":
    steps = int(sys.argv[1]) if sys.argv[1:] else 200_000
    print(curious_agent.train("hook", surprise=Movement, steps=steps).success)
