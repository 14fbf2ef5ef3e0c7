"""What surprise is measured on."""

from abc import abstractmethod

import numpy as np

from curious_agent.goals.arrays import Composite, Floats, Ints, Stateful
from curious_agent.goals.modules import WorldSpec
from curious_agent.goals.rounds import Episodes
from curious_agent.motivation.settings import SurpriseSettings


class SurpriseSignal(Composite):
    """A step is a surprise for a module if its error is far above the usual ones."""

    def __init__(self, spec: WorldSpec, settings: SurpriseSettings, seed: int) -> None:
        self.spec, self.settings, self.seed = spec, settings, seed
        self.columns: Ints = np.arange(len(spec.modules))[:, None]
        """(N, X): which of the errors are each module's."""

    @abstractmethod
    def errors(self, episodes: Episodes) -> Floats:
        """(W, T, N), unless `columns` says otherwise. They are in the observation's units."""

    def learn(self, episodes: Episodes) -> None:
        """Called after `errors`."""

    @property
    def parts(self) -> dict[str, Stateful]:
        """All that it has learned, for the checkpoint."""
        return {}
