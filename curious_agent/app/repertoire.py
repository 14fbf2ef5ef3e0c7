"""The skills of a trained run, ready to be called."""

from pathlib import Path

import numpy as np

from curious_agent.app.worlds import arm_scene
from curious_agent.control.errand import Errand
from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Floats, section
from curious_agent.goals.layout import GRIPPER
from curious_agent.runs.assembly import make_selector
from curious_agent.runs.briefing import Briefing
from curious_agent.runs.config import resolve
from curious_agent.runs.folder import RunFolder, read_policy
from curious_agent.runs.metrics import Row
from sim_bridge.placement import Placement

DRAWS = 1000
"""Episodes from whose goals the trained regions are taken."""
MARGIN = 0.5
"""Tolerances, around those goals."""


class Repertoire:
    def __init__(self, run: Path) -> None:
        self._policy, blueprint, _ = read_policy(run)
        self._scene = scene = arm_scene(blueprint, "serve")
        header, arrays = RunFolder(run).read_checkpoint()
        self.rows: list[Row] = header["metrics"]
        config, spec = resolve(header["config"]), self._policy.spec
        self.briefing = Briefing(config=config, blueprint=blueprint, spec=spec, mode="serve")
        told = self.briefing.model_copy(update={"hints": scene.agent_hints()})  # For the oracle.
        selector = make_selector(told, section("selector", arrays))
        self.progress = selector.report(0, curiosity=np.empty((0, 0)))
        self._modules = list(scene.all_modules.values())
        placement = Placement(scene)
        origins, self._goals = placement.draw(np.random.default_rng(0), DRAWS)
        self._starts = origins + placement.tracked_points

    def region(self, index: int, observation: Floats) -> Floats:
        """(2, 3): the box of goals that a module has been trained on, as things stand now.

        Its corners are the wrong way round if there is none.
        """
        module, goals, layout = self._modules[index], self._goals[:, index], self._scene.layout
        low, high = goals.min(axis=0), goals.max(axis=0)
        if module.relative_to and module.relative_to != GRIPPER:
            goals = goals - self._starts[:, layout.things.index(module.relative_to)]
            goals += observation[..., layout.position(module.relative_to)]
            low, high = np.maximum(low, goals.min(axis=0)), np.minimum(high, goals.max(axis=0))
        return np.array([low - MARGIN * module.tolerance, high + MARGIN * module.tolerance])

    def errand(self, name: str, goal: Floats, observation: Floats) -> Errand:
        """To bring the module `name` to `goal` (3,), or else an error that says why not."""
        index = self.briefing.spec.index(name)
        low, high = self.region(index, observation)
        if (low > high).any():
            anchor = self._modules[index].relative_to
            raise CuriousError(f"{name} was not trained with {anchor} where it is now")
        if not ((low <= goal) & (goal <= high)).all():
            raise CuriousError(
                f"the goal {goal.round(3).tolist()} is outside the region that {name} was trained"
                f" on, from {low.round(3).tolist()} to {high.round(3).tolist()}"
            )
        hand_over = self.briefing.config.exploration.hand_over
        return Errand(self._policy, self.progress, hand_over, index, goal.astype(np.float32))
