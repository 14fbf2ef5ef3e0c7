"""A table-top scene as checked data. docs/scene-files.md describes each key. Lengths are in m."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from curious_agent.errors import CuriousError, unknown
from curious_agent.goals.layout import DISTRACTOR, GRIPPER, ArmLayout
from curious_agent.goals.modules import Hint, Module
from curious_agent.goals.regions import (
    Area,
    AsRange,
    Region,
    Regions,
    Span,
    Vector,
    Volume,
    as_list,
)
from curious_agent.settings import Name, Settings
from sim_bridge.shapes import Part

GRIPPER_START = (1.342, 0.749, 0.535)
TABLE_HEIGHT = 0.4
OFF_CENTRE = 0.005
"""How far a scene may be from symmetric, and still have a mirror."""
MAX_OBJECTS, MAX_PARTS, MAX_MODULES, MAX_DISTRACTORS = 64, 256, 256, 256

Mass = Annotated[float, Field(ge=0.005, le=100)]
Friction = Annotated[float, Field(ge=0.01, le=10)]
Delay = Annotated[int, Field(ge=0, le=25)]
Tolerance = Annotated[float, Field(ge=0.001, le=1)]


class Start(Area):
    """Where an object's origin starts. It rests on the table."""

    x: Span = (1.192, 1.492)
    y: Span = (0.599, 0.899)
    relative_to: Name | None = None
    within: Area | None = None

    @model_validator(mode="after")
    def _check_axes(self) -> Self:
        if self.relative_to and not {"x", "y"} <= self.model_fields_set:
            raise ValueError("with relative_to, give both x and y")
        return self


class SceneObject(Settings):
    """A free rigid body."""

    parts: list[Part] = Field(min_length=1, max_length=MAX_PARTS)
    mass: Annotated[tuple[Mass, Mass], *AsRange] = (2, 2)
    """kg."""
    friction: Annotated[tuple[Friction, Friction], *AsRange] = (1, 1)
    start: Start = Start()
    tracked_point: Vector = (0, 0, 0)
    """The point that observations and goals refer to, in the object's frame."""

    @model_validator(mode="after")
    def _check_shares(self) -> Self:
        if len({part.share is None for part in self.parts}) > 1:
            raise ValueError("give every part a share, or none")
        return self


class SceneModule(Settings):
    """The task of bringing the gripper or an object to a goal."""

    moves: Name
    goal: Regions
    relative_to: Name | None = None
    follow: bool = False
    """The goal moves along with what it is relative to."""
    tolerance: Tolerance = 0.05
    gripper_clearance: float = Field(default=0, ge=0, le=1)

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        if self.follow and self.relative_to in (None, self.moves):
            raise ValueError("to follow, a goal must be relative_to something else than it moves")
        if self.gripper_clearance and self.moves == GRIPPER:
            raise ValueError("only a module that moves an object can have a gripper_clearance")
        return self


class SceneHint(Settings):
    """Before a module, aim `after` at `offset` from the thing that the module moves."""

    after: Name
    offset: Vector = (0, 0, 0)


class Distractors(Settings):
    """Cubes that drift by themselves and that nothing can touch. Each is a module."""

    count: int = Field(default=0, ge=0, le=MAX_DISTRACTORS)
    start: Annotated[list[Area], BeforeValidator(as_list)] = Field(
        default=[Area(x=(1.79, 1.91), y=(0.68, 1.02))], min_length=1, max_length=MAX_DISTRACTORS
    )
    """Of each in turn. The last serves all that follow."""
    drift: float = Field(default=0.005, ge=0, le=0.1)
    """Standard deviation of a step in x and in y."""
    goal: Regions = Field(default=[Region(x=Start().x, y=Start().y)])


class SensorShift(Settings):
    """From a step of training on, the position of `object` reads wrong by `offset`."""

    object: Name
    offset: Vector
    step: int = Field(ge=0)


class Scene(Settings):
    episode_steps: int = Field(default=50, ge=1, le=10_000)
    table: Area = Area(x=(1.05, 2.25), y=(0.3, 1.2))
    workspace: Volume = Volume(x=(1.1, 1.6), y=(0.4, 1.1), z=(0.42, 0.95))
    """Where the gripper may be sent."""
    gripper_speed: float | None = Field(default=None, ge=0.02, le=0.5)
    """m/s. With it, an action is a velocity of at most this, as on a real arm."""
    arm_force: float | None = Field(default=None, ge=50, le=1000)
    """About the most that a blocked arm pushes with, in N."""
    grip_force: float | None = Field(default=None, ge=10, le=1000)
    """N, of each finger."""
    objects: dict[Name, SceneObject] = Field(default={})
    spacing: float = Field(default=0, ge=0, le=2)
    """Seen from above, objects start at least this far from each other and from the gripper."""
    modules: dict[Name, SceneModule] = Field(min_length=1)
    hints: dict[Name, SceneHint] = Field(default={})
    distractors: Distractors = Distractors()
    sensor_noise: float = Field(default=0, ge=0, le=0.1)
    """Standard deviation of each coordinate of a position."""
    sensor_shift: SensorShift | None = None
    action_delay: Annotated[tuple[Delay, Delay], *AsRange] = (0, 0)
    """Steps."""
    mirror: bool = False
    """Its physics is the same with left and right exchanged, so each step teaches two."""

    @property
    def layout(self) -> ArmLayout:
        numbers = range(1, self.distractors.count + 1)
        return ArmLayout(tuple(self.objects), tuple(f"{DISTRACTOR}{number}" for number in numbers))

    @property
    def all_modules(self) -> dict[str, SceneModule]:
        """With one for each distractor."""
        goal = self.distractors.goal
        return self.modules | {
            name: SceneModule(moves=name, goal=goal) for name in self.layout.markers
        }

    @property
    def placing_order(self) -> list[str]:
        """The objects, each after the one that its start is relative to."""
        anchors = {name: [thing.start.relative_to] for name, thing in self.objects.items()}
        return [name for name in TopologicalSorter[Any](anchors).static_order() if name in anchors]

    def changed(self, distractors: int | None, shift_step: int | None) -> Self:
        """With those of these numbers that are given, in place of its own."""
        values = self.model_dump()
        if distractors is not None:
            values["distractors"]["count"] = distractors
        if shift_step is not None:
            if not self.sensor_shift:
                raise CuriousError("shift_step needs a scene with a sensor_shift, such as `shift`")
            values["sensor_shift"]["step"] = shift_step
        return self.checked(values)

    def agent_modules(self) -> tuple[Module, ...]:
        """The modules in terms of the observation, which is all that an agent knows."""
        position = self.layout.position
        return tuple(
            Module(
                name,
                position(module.moves),
                module.tolerance,
                self.sensor_noise,
                hand=position(GRIPPER) if module.gripper_clearance else (),
                clearance=module.gripper_clearance,
            )
            for name, module in self.all_modules.items()
        )

    def agent_hints(self) -> tuple[Hint, ...]:
        return tuple(
            Hint(name, hint.after, self.layout.position(self.modules[name].moves), hint.offset)
            for name, hint in self.hints.items()
        )

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        self._check_names()
        try:
            _ = self.placing_order
        except CycleError as error:
            names = error.args[1]
            raise ValueError(
                f"objects.{names[0]}.start.relative_to: goes in a circle, {' > '.join(names)}"
            ) from None
        if not np.ptp(self.table.corners, axis=0).all():
            raise ValueError("table: x and y must each be a range, [low, high]")
        if not self.workspace.contains(np.array(GRIPPER_START)):
            raise ValueError(f"workspace: must contain the gripper's start, {list(GRIPPER_START)}")
        if self.mirror:
            self._check_mirror()
        return self

    def _check_mirror(self) -> None:
        middle = GRIPPER_START[1]
        for name, area in (("table", self.table), ("workspace", self.workspace)):
            if abs(np.mean(area.y) - middle) > OFF_CENTRE:
                raise ValueError(f"mirror: the y of the {name} must be centred on {middle}")
        for name, thing in self.objects.items():
            if thing.tracked_point[1] or not all(part.symmetric for part in thing.parts):
                raise ValueError(
                    f"mirror: {name} must be its own mirror image, with no mesh,"
                    " no offset in y, and no rotation about x or z"
                )
        if self.sensor_shift and self.sensor_shift.offset[1]:
            raise ValueError("mirror: a sensor_shift cannot have an offset in y")

    def _check_names(self) -> None:
        things = [GRIPPER, *self.objects]
        for group, names in (("objects", self.objects), ("modules", self.modules)):
            for name in names.keys() & {*self.layout.markers, *[GRIPPER][: group == "objects"]}:
                raise ValueError(f"{group}.{name}: that name is taken; choose another")
        for name, thing in self.objects.items():
            _check_known(
                f"objects.{name}.start.relative_to", "object", thing.start.relative_to, things
            )
        for name, module in self.modules.items():
            _check_known(f"modules.{name}.moves", "object", module.moves, things)
            _check_known(f"modules.{name}.relative_to", "object", module.relative_to, things)
        for name, hint in self.hints.items():
            _check_known("hints", "module", name, self.modules)
            _check_known(f"hints.{name}.after", "module", hint.after, self.modules)
        if self.sensor_shift:
            _check_known("sensor_shift.object", "object", self.sensor_shift.object, things)


def _check_known(key: str, kind: str, name: str | None, valid: Iterable[str]) -> None:
    if name is not None and name not in valid:
        raise ValueError(f"{key}: {unknown(kind, name, valid)}")
