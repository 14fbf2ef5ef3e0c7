"""What rviz2 and the browser draw beside the arm: the table, the objects, and what is pursued."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from geometry_msgs.msg import Vector3
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from curious_agent.goals.arrays import Floats
from curious_agent.goals.layout import SCENE_FRAME
from curious_agent.goals.modules import WorldSpec
from curious_ros import geometry
from sim_bridge.colours import DISTRACTOR, GOAL, OBJECTS, SUB_GOAL, TABLE, Colour
from sim_bridge.scene import TABLE_HEIGHT, Scene
from sim_bridge.shapes import Part

TEXT = (1.0, 1.0, 1.0, 1.0)
TEXT_PLACE, TEXT_HEIGHT = (1.7, 0.75, 1.0), 0.04
UPRIGHT = (1, 0, 0, 0)


class Focus(NamedTuple):
    """What is being pursued. Modules are indices."""

    plan: list[int]
    goal: Floats
    module: int
    """Of the present stage."""
    sub_goal: Floats


def frame_of(thing: str) -> str:
    return f"{SCENE_FRAME}/{thing}"


def scenery(scene: Scene) -> Any:
    """Each object rides on its own frame, so this is sent once."""
    low, high = np.column_stack([scene.table.corners, (0, TABLE_HEIGHT)])
    markers = [_marker("table", Marker.CUBE, [*(low + high) / 2, *UPRIGHT], high - low, TABLE)]
    for index, (name, thing) in enumerate(scene.objects.items()):
        for part in thing.parts:
            centre = np.subtract(part.position, thing.tracked_point)
            markers += _part_markers(frame_of(name), part, centre, OBJECTS[index % len(OBJECTS)])
    for name in scene.layout.markers:
        cube = Part(shape="box", size=[0.05])
        markers += _part_markers(frame_of(name), cube, np.zeros(3), DISTRACTOR)
    for number, marker in enumerate(markers):
        marker.id = number
    return MarkerArray(markers=markers)


def pursuit(spec: WorldSpec, focus: Focus | None, competence: dict[str, float]) -> Any:
    """The goal and the sub-goal as balls of their tolerance, and a text."""

    def ball(name: str, module: int, centre: Floats, colour: Colour) -> Any:
        size = np.full(3, 2 * spec.tolerances[module])
        return _marker(name, Marker.SPHERE, [*centre, *UPRIGHT], size, colour)

    header = Header(frame_id=SCENE_FRAME)
    shown = {ns: Marker(header=header, ns=ns, action=Marker.DELETE) for ns in ("goal", "sub_goal")}
    lines = ["idle"]
    if focus:
        plan = [spec.names[module] for module in focus.plan]
        lines = [f"module: {plan[-1]}", f"plan: {' > '.join(plan)}"]
        shown["goal"] = ball("goal", focus.plan[-1], focus.goal, GOAL)
        if focus.module != focus.plan[-1]:
            shown["sub_goal"] = ball("sub_goal", focus.module, focus.sub_goal, SUB_GOAL)
    text = _marker(
        "text", Marker.TEXT_VIEW_FACING, [*TEXT_PLACE, *UPRIGHT], (0, 0, TEXT_HEIGHT), TEXT
    )
    text.text = "\n".join(lines + [f"{name}: {value:.2f}" for name, value in competence.items()])
    return MarkerArray(markers=[*shown.values(), text])


def _part_markers(frame: str, part: Part, centre: Floats, colour: Colour) -> Iterator[Any]:
    def marker(kind: int, size: geometry.Numbers, height: float = 0) -> Any:
        shift = Rotation.from_quat(part.quaternion, scalar_first=True).apply([0, 0, height])
        return _marker("objects", kind, [*centre + shift, *part.quaternion], size, colour, frame)

    if part.shape == "hull":
        hull = ConvexHull(part.vertices)
        corners = hull.points[hull.simplices]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        inward = (normals * hull.equations[:, :3]).sum(axis=1) < 0
        corners[inward] = corners[inward, ::-1]
        mesh = marker(Marker.TRIANGLE_LIST, (1, 1, 1))
        mesh.points = [geometry.point(corner) for corner in corners.reshape(-1, 3)]
        yield mesh
    elif part.shape in ("box", "sphere"):
        yield marker(Marker.CUBE if part.shape == "box" else Marker.SPHERE, 2 * part.half_sizes)
    else:
        radius, half_height, _ = part.half_sizes
        yield marker(Marker.CYLINDER, 2 * np.array([radius, radius, half_height]))
        for end in (-half_height, half_height) if part.shape == "capsule" else ():
            yield marker(Marker.SPHERE, [2 * radius] * 3, end)


def _marker(
    name: str,
    kind: int,
    pose: geometry.Numbers,
    size: geometry.Numbers,
    colour: Colour,
    frame: str = SCENE_FRAME,
) -> Any:
    return Marker(
        header=Header(frame_id=frame),
        ns=name,
        type=kind,
        pose=geometry.pose(pose),
        scale=geometry.point(size, Vector3),
        color=ColorRGBA(**dict(zip("rgba", colour, strict=True))),
        frame_locked=True,
    )
