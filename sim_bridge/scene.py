"""A table-top scene as plain data, and the starts and goals drawn from it. Lengths are in m."""

from dataclasses import dataclass

import numpy as np

from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Bools, Floats
from curious_agent.goals.layout import GRIPPER, ArmLayout
from curious_agent.goals.modules import Hint, Module, is_met

Vector = tuple[float, float, float]
ORIGIN: Vector = (0.0, 0.0, 0.0)
GRIPPER_START: Vector = (1.342, 0.749, 0.535)
MAX_DRAWS = 1000
"""How often a start or goal is redrawn before the scene is held to be impossible."""


@dataclass(frozen=True)
class Region:
    """An axis-aligned box."""

    low: Vector
    high: Vector

    def draw(self, rng: np.random.Generator, count: int) -> Floats:
        return rng.uniform(self.low, self.high, (count, 3))

    def contains(self, points: Floats) -> Bools:
        return np.asarray(((points >= self.low) & (points <= self.high)).all(axis=-1))


@dataclass(frozen=True)
class Block:
    """A solid cuboid."""

    half_sizes: Vector
    centre: Vector = ORIGIN
    mass: float = 0.0
    """kg."""


@dataclass(frozen=True)
class SceneObject:
    """A free rigid body. It starts upright and at rest."""

    name: str
    blocks: tuple[Block, ...]
    start: Region
    """Where its origin starts, relative to that of `anchor`."""
    anchor: str = GRIPPER
    within: Region = Region((-np.inf,) * 3, (np.inf,) * 3)
    """A start outside this region of the scene's frame is redrawn."""
    tracked_point: Vector = ORIGIN
    """The point that observations and goals refer to, in the object's frame."""


@dataclass(frozen=True)
class SceneModule:
    """The task of bringing the gripper or an object to a goal."""

    name: str
    moves: str
    goals: Region
    """Where goals lie, relative to where the moved thing starts."""
    tolerance: float = 0.05


@dataclass(frozen=True)
class SceneHint:
    """Before `module`, aim `after` at `offset` from the thing that `module` moves."""

    module: str
    after: str
    offset: Vector


@dataclass(frozen=True)
class Scene:
    table: Block
    workspace: Region
    """Where the gripper may be sent."""
    objects: tuple[SceneObject, ...]
    modules: tuple[SceneModule, ...]
    hints: tuple[SceneHint, ...] = ()
    episode_steps: int = 50

    @property
    def layout(self) -> ArmLayout:
        return ArmLayout(tuple(thing.name for thing in self.objects))

    def agent_modules(self) -> tuple[Module, ...]:
        """The modules in terms of the observation, which is all that an agent knows."""
        return tuple(
            Module(module.name, self.layout.position(module.moves), module.tolerance)
            for module in self.modules
        )

    def agent_hints(self) -> tuple[Hint, ...]:
        coordinates = {module.name: module.coordinates for module in self.agent_modules()}
        return tuple(
            Hint(hint.module, hint.after, coordinates[hint.module], hint.offset)
            for hint in self.hints
        )

    def draw_starts(self, rng: np.random.Generator, count: int) -> Floats:
        """The origin of each object in `count` worlds, (count, O, 3)."""
        starts = np.empty((0, len(self.objects), 3))
        for _ in range(MAX_DRAWS):
            offsets = {thing.name: thing.start.draw(rng, count) for thing in self.objects}
            origins = np.stack([self._origin(thing.name, offsets) for thing in self.objects], 1)
            inside = [thing.within.contains(origins[:, i]) for i, thing in enumerate(self.objects)]
            starts = np.concatenate([starts, origins[np.all(inside, axis=0)]])
            if len(starts) >= count:
                return starts[:count]
        raise CuriousError("the scene's objects never start within their regions")

    def draw_goals(self, rng: np.random.Generator, outcomes: Floats) -> Floats:
        """A goal (W, N, 3) for each module that its starting outcome (W, N, 3) does not meet."""
        goals = outcomes.copy()
        for i, module in enumerate(self.modules):
            for _ in range(MAX_DRAWS):
                met = is_met(outcomes[:, i], goals[:, i], module.tolerance)
                if not met.any():
                    break
                goals[met, i] = outcomes[met, i] + module.goals.draw(rng, int(met.sum()))
            else:
                raise CuriousError(f"every goal of module {module.name!r} is met at the start")
        return goals

    def _origin(self, name: str, offsets: dict[str, Floats]) -> Floats:
        if name == GRIPPER:
            return np.array(GRIPPER_START)
        anchor = self.objects[self.layout.objects.index(name)].anchor
        return self._origin(anchor, offsets) + offsets[name]
