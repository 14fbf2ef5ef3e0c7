"""Drawing the starts and goals of a scene's episodes. Lengths are in m."""

from typing import NamedTuple

import numpy as np

from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Bools, Floats
from curious_agent.goals.layout import GRIPPER
from curious_agent.goals.modules import distance, is_met
from sim_bridge.scene import GRIPPER_START, TABLE_HEIGHT, Scene, SceneModule

HAND = np.array([[-0.065, -0.065, -0.02], [0.065, 0.065, 0.5]])
"""The box around the gripper, relative to its grip point."""
DISTRACTOR_HEIGHT = TABLE_HEIGHT + 0.025
PATIENCE = 20_000
"""Redraws of an episode before the scene is held to be impossible."""
TRIAL_PATIENCE, TRIAL_WORLDS = 500, 8
"""A scene that passes this trial is all but sure never to exhaust `PATIENCE`."""
GOAL_DRAWS = 10
"""For one start. If each of them is met already, the start is redrawn too."""
OVERLAP = 1e-9
"""Boxes that merely touch are apart."""


class Episode(NamedTuple):
    """How W episodes begin. Things are in the order of the layout: the gripper first."""

    origins: Floats
    """(W, things, 3)."""
    goals: Floats
    """(W, N, 3)."""


class Placement:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._modules, self._order = scene, scene.all_modules, scene.placing_order
        self._index = {name: index for index, name in enumerate(scene.layout.things)}
        self.tracked_points = np.zeros((len(self._index), 3))
        boxes = {GRIPPER: [HAND]}
        for name, thing in scene.objects.items():
            self.tracked_points[self._index[name]] = thing.tracked_point
            boxes[name] = [part.bounds for part in thing.parts]
        self._heights = {
            name: TABLE_HEIGHT - np.min(each, axis=0)[0, 2] for name, each in boxes.items()
        }
        self._boxes = np.concatenate(list(boxes.values()))
        self._owners = np.repeat(np.arange(len(boxes)), [len(each) for each in boxes.values()])

    def draw(self, rng: np.random.Generator, count: int, patience: int = PATIENCE) -> Episode:
        """Objects lie apart on the table, and no goal is met."""
        origins = np.empty((count, len(self._index), 3))
        goals = np.empty((count, len(self._modules), 3))
        waiting, redraw = np.arange(count), np.ones((count, len(self._index)), dtype=bool)
        for _ in range(patience):
            origins[waiting] = self._redrawn(rng, origins[waiting], redraw)
            faults = self._faults(origins[waiting])
            redraw = np.any(list(faults.values()), axis=0)
            placed = ~redraw.any(axis=1)
            goals[waiting[placed]], met = self.goals(
                rng, origins[waiting[placed]] + self.tracked_points
            )
            redraw[placed] = met.any(axis=1, keepdims=True)
            waiting, redraw = waiting[redraw.any(axis=1)], redraw[redraw.any(axis=1)]
            if not len(waiting):
                return Episode(origins, goals)
        if met.any():
            name = list(self._modules)[met.sum(axis=0).argmax()]
            raise CuriousError(
                f"modules.{name}.goal: it is always met at the start;"
                " move it further away, or lower the tolerance"
            )
        advice = max(faults, key=lambda advice: faults[advice].sum())
        name = list(self._index)[faults[advice].sum(axis=0).argmax()]
        raise CuriousError(f"objects.{name}.start: {advice}")

    def check(self) -> None:
        """Refuse a scene whose episodes cannot be drawn, or whose goals lie nowhere near."""
        scene, rng = self._scene, np.random.default_rng(0)
        goals = self.draw(rng, TRIAL_WORLDS, TRIAL_PATIENCE).goals
        for index, (name, module) in enumerate(scene.modules.items()):
            low, high = scene.workspace.corners
            near = is_met(goals[:, index], goals[:, index].clip(low, high), module.tolerance)
            if module.moves != GRIPPER:
                near |= scene.table.contains(goals[:, index]) & (goals[:, index, 2] >= TABLE_HEIGHT)
            if not near.any():
                raise CuriousError(
                    f"modules.{name}.goal: lies out of reach, as at"
                    f" {goals[0, index].round(2).tolist()}. The workspace is from {low.tolist()}"
                    f" to {high.tolist()}; for offsets, add relative_to"
                )

    def _redrawn(self, rng: np.random.Generator, origins: Floats, redraw: Bools) -> Floats:
        """What is relative to an object is redrawn with it, and the other way round."""
        scene, index, count = self._scene, self._index, len(origins)
        starts = [(name, scene.objects[name].start) for name in self._order]
        for name, start in [*reversed(starts), *starts]:
            if start.relative_to in scene.objects:
                pair = [index[name], index[start.relative_to]]
                redraw[:, pair] = redraw[:, pair].any(axis=1, keepdims=True)
        origins[:, 0] = GRIPPER_START
        for name, start in starts:
            places = start.draw(rng, count)
            if start.relative_to:
                places += origins[:, index[start.relative_to], :2]
            rows = redraw[:, index[name]]
            origins[rows, index[name], :2] = places[rows]
            origins[:, index[name], 2] = self._heights[name]
        areas = scene.distractors.start
        for number, name in enumerate(scene.layout.markers):
            origins[:, index[name], :2] = areas[min(number, len(areas) - 1)].draw(rng, count)
            origins[:, index[name], 2] = DISTRACTOR_HEIGHT
        return origins

    def _faults(self, origins: Floats) -> dict[str, Bools]:
        """(W, things) for each way in which an object can be misplaced, by the advice on it."""
        scene, solid = self._scene, 1 + len(self._scene.objects)
        off_table, outside, crowded = np.zeros((3, *origins.shape[:2]), dtype=bool)
        off_table[:, 1:solid] = ~scene.table.contains(origins[:, 1:solid])
        for index, thing in enumerate(scene.objects.values(), start=1):
            if thing.start.within:
                outside[:, index] = ~thing.start.within.contains(origins[:, index])
        places = origins[:, :solid, :2]
        too_near = distance(places[:, None], places[:, :, None]) < scene.spacing
        crowded[:, :solid] = (too_near & ~np.eye(solid, dtype=bool)).any(axis=2)
        low, high = np.moveaxis(origins[:, self._owners, None] + self._boxes, 2, 0)
        past = (low[:, None] < high[:, :, None] - OVERLAP).all(axis=3)
        overlap = past & past.transpose(0, 2, 1) & (self._owners != self._owners[:, None])
        worlds, parts = np.nonzero(overlap.any(axis=2))
        crowded[worlds, self._owners[parts]] = True
        crowded[:, 0] = False
        table = f"x {list(scene.table.x)} and y {list(scene.table.y)}"
        return {
            f"it is not on the table, which spans {table}; for offsets, add relative_to": off_table,
            "it hardly ever lies `within` its limits; widen those": outside,
            "it cannot be placed apart from the other objects and the gripper;"
            " widen the start regions, or lower the spacing": crowded,
        }

    def goals(self, rng: np.random.Generator, starts: Floats) -> tuple[Floats, Bools]:
        """For tracked points (W, things, 3): the goals (W, N, 3), and which are met even so."""
        goals = np.empty((len(starts), len(self._modules), 3))
        met = np.ones(goals.shape[:2], dtype=bool)
        for index, module in enumerate(self._modules.values()):
            for _ in range(GOAL_DRAWS):
                rows = np.flatnonzero(met[:, index])
                if not len(rows):
                    break
                goals[rows, index] = drawn = self._goal(rng, module, starts[rows])
                met[rows, index] = is_met(
                    starts[rows, self._index[module.moves]], drawn, module.tolerance
                )
        return goals, met

    def followed(self, goals: Floats, shifts: Floats) -> Floats:
        """`goals` (W, N, 3), once the things have moved by `shifts` (W, things, 3)."""
        goals = goals.copy()
        for index, module in enumerate(self._scene.modules.values()):
            if module.follow and module.relative_to:
                goals[:, index] += shifts[:, self._index[module.relative_to]]
        return goals

    def _goal(self, rng: np.random.Generator, module: SceneModule, starts: Floats) -> Floats:
        origins = starts[:, self._index[module.relative_to or module.moves]]
        each = np.array(
            [region.draw(rng, origins, bool(module.relative_to)) for region in module.goal]
        )
        return np.asarray(each[rng.integers(len(each), size=len(starts)), np.arange(len(starts))])
