"""The default task graph: a module needs those that nearly always move before it does."""

import numpy as np

from curious_agent.goals.arrays import Composite, Floats, Memory, Stateful
from curious_agent.goals.ring import Ring
from curious_agent.motivation.history import History
from curious_agent.motivation.planner import best_plan
from curious_agent.motivation.settings import PlannerSettings

WINDOW = 40
"""Episodes in which a module moved that are remembered."""
NEARLY_ALWAYS = 0.9
CONTROLLED = 0.3
"""A module can come before another once its competence has reached this."""


class PrerequisitePlanner(Composite):
    """Learns from every episode in which a module moved, whatever was being practised."""

    def __init__(self, modules: int, settings: PlannerSettings) -> None:
        self._settings = settings
        self._leads = [Ring(WINDOW, steps=(np.int32, (modules,))) for _ in range(modules)]
        """For each module: by how many steps each of the others had moved before it."""
        self._memory = Memory(
            controlled=np.zeros(modules, dtype=bool),
            shares=np.zeros((modules, modules)),
            graph=np.eye(modules),
        )

    def graph(self) -> Floats:
        return self._memory["graph"]

    def plan(self, module: int, rng: np.random.Generator) -> list[int]:
        """The best plan or, the more often the less is known, one by another candidate."""
        graph, moves = self.graph(), len(self._leads[module])
        if rng.random() >= max(self._settings.exploration, 2 / (2 + moves)):
            return best_plan(graph, module)
        others = rng.permutation(np.flatnonzero(self._memory["controlled"]))
        others = others[np.argsort(-self._memory["shares"][module, others], kind="stable")]
        ways = [way for other in others if module not in (way := best_plan(graph, int(other)))]
        ways = ways[: self._settings.candidates] + ([[]] if moves or not ways else [])
        return [*ways[rng.integers(len(ways))], module]

    def observe(self, history: History, competence: Floats) -> None:
        memory, onsets = self._memory, history.onsets
        memory["controlled"] |= competence >= CONTROLLED
        for module, leads in enumerate(self._leads):
            moved = history.moved[:, module]
            leads.add(steps=onsets[moved, module, None] - onsets[moved])
            if len(leads):
                memory["shares"][module] = (leads["steps"] >= 0).mean(axis=0)
                memory["graph"][module] = self._edge(module, leads["steps"].mean(axis=0))

    def _edge(self, module: int, leads: Floats) -> Floats:
        """The module's row of the graph. Of those that it needs, the last to move comes last."""
        shares = self._memory["shares"][module]
        needed = self._memory["controlled"] & (shares >= NEARLY_ALWAYS) & (leads > 0)
        earlier = np.where(needed, leads, np.inf).argmin() if needed.any() else module
        return np.where(np.arange(len(shares)) == earlier, shares, 0)

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"memory": self._memory} | {f"leads{i}": r for i, r in enumerate(self._leads)}
