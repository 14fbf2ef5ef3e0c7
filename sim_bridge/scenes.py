"""The built-in scenes. docs/hook.md explains the numbers."""

from math import inf

from curious_agent.goals.layout import GRIPPER
from sim_bridge.scene import (
    GRIPPER_START,
    Block,
    Region,
    Scene,
    SceneHint,
    SceneModule,
    SceneObject,
)

_HOOK_DROP = 0.42 - GRIPPER_START[2]  # It lies on the table.

HOOK = Scene(
    table=Block(half_sizes=(0.65, 0.55, 0.2), centre=(1.8, 0.75, 0.2)),
    workspace=Region((1.1, 0.4, 0.42), (1.52, 1.1, 0.9)),
    objects=(
        SceneObject(
            "box",
            blocks=(Block(half_sizes=(0.025, 0.025, 0.025), mass=2),),
            anchor="hook",
            # Beyond 0.185 in x it would overlap the cross-piece.
            start=Region((0.0, 0.05, 0.005), (0.185, 0.25, 0.005)),
            within=Region((1.62, -inf, -inf), (inf, inf, inf)),
        ),
        SceneObject(
            "hook",
            blocks=(
                Block(half_sizes=(0.25, 0.02, 0.02), mass=10),
                Block(half_sizes=(0.02, 0.15, 0.02), centre=(0.23, 0.17, 0.0), mass=10),
            ),
            start=Region((0.0, -0.15, _HOOK_DROP), (0.3, 0.15, _HOOK_DROP)),
            tracked_point=(-0.125, 0.0, 0.0),
        ),
    ),
    modules=(
        SceneModule("reach", GRIPPER, Region((-0.15, -0.15, -0.15), (0.15, 0.15, 0.15))),
        SceneModule("hook", "hook", Region((-0.15, -0.15, 0.0), (0.15, 0.15, 0.0))),
        SceneModule("box", "box", Region((-0.15, 0.0, 0.0), (-0.06, 0.0, 0.0))),
    ),
    hints=(
        SceneHint("hook", after="reach", offset=(0.0, 0.0, 0.0)),
        SceneHint("box", after="hook", offset=(-0.35, -0.15, -0.005)),
    ),
)

SCENES = {"hook": HOOK}
