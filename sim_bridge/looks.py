"""A scene as meshes that ride on frames, for drawing it without ROS and without OpenGL."""

from typing import NamedTuple

import numpy as np
import trimesh
from trimesh import Trimesh, creation

from curious_agent.goals.arrays import Floats
from curious_agent.goals.pose import Pose
from sim_bridge import arena, colours
from sim_bridge.arm import ArmVectorEnv
from sim_bridge.envs import GoalVectorEnv
from sim_bridge.scene import TABLE_HEIGHT
from sim_bridge.shapes import Part
from sim_bridge.urdf import arm_links

FIXED = ""
"""The frame of what never moves."""


class Solid(NamedTuple):
    frame: str
    mesh: Trimesh
    colour: colours.Colour


class Looks(NamedTuple):
    solids: list[Solid]
    """The first is what the others stand on."""
    eye: tuple[float, float, float]
    focus: tuple[float, float, float]
    """Where a camera at `eye` looks."""


def looks(envs: GoalVectorEnv) -> Looks:
    """With a ball for the goal of each module, in the frame `goal_frame`."""
    solids, eye, focus = _arm(envs) if isinstance(envs, ArmVectorEnv) else _arena()
    for module in envs.world_spec.modules:
        ball = creation.icosphere(2, module.tolerance)
        solids.append(Solid(goal_frame(module.name), ball, colours.GOAL))
    return Looks(solids, eye, focus)


def goal_frame(module: str) -> str:
    return f"goal/{module}"


def frames(envs: GoalVectorEnv, module: str, goal: Floats) -> dict[str, Pose]:
    """Where they are in the first world. Of the goals, only this one is shown."""
    poses = {name: Pose.of(numbers) for name, numbers in envs.poses().items()}
    poses |= {FIXED: Pose(), goal_frame(module): Pose(np.pad(goal, (0, 3 - len(goal))))}
    if isinstance(envs, ArmVectorEnv):
        joints = iter(envs.physics.joints()[0])
        for link in arm_links():
            in_parent = link.pose(next(joints)) if link.joint else link.origin
            poses[link.name] = poses[link.parent or FIXED] * Pose.of(in_parent)
    return poses


def _arm(envs: ArmVectorEnv) -> Looks:
    scene = envs.scene
    table = np.column_stack([scene.table.corners, (0, TABLE_HEIGHT)])
    solids = [Solid(FIXED, creation.box(bounds=table), colours.TABLE)]
    for index, (name, thing) in enumerate(scene.objects.items()):
        colour, shift = colours.OBJECTS[index % len(colours.OBJECTS)], thing.tracked_point
        meshes = [_mesh(part).apply_translation(np.negative(shift)) for part in thing.parts]
        solids += [Solid(name, mesh, colour) for mesh in meshes]
    cube = creation.box([0.05] * 3)
    solids += [Solid(name, cube, colours.DISTRACTOR) for name in scene.layout.markers]
    for link in arm_links():
        for visual in link.visuals:
            mesh = trimesh.load_mesh(visual.mesh) if visual.mesh else creation.box(visual.size)
            red, green, blue, _ = visual.rgba.tolist()
            mesh.apply_translation(visual.position)
            solids.append(Solid(link.name, mesh, (red, green, blue, 1)))
    return Looks(solids, (2.3, -0.15, 1.25), (1.4, 0.8, 0.55))


def _arena() -> Looks:
    floor = creation.box(bounds=[[-arena.WALL, -arena.WALL, -1], [arena.WALL, arena.WALL, -0.6]])
    solids = [Solid(FIXED, floor, colours.TABLE)]
    solids.append(Solid("agent", creation.icosphere(2, 0.5), (0.1, 0.1, 0.1, 1)))
    for name, colour in zip(arena.NAMES[1:], (*colours.OBJECTS, colours.DISTRACTOR), strict=True):
        solids.append(Solid(name, creation.box([1.2] * 3), colour))
    return Looks(solids, (0, -22, 30), (0, 0, 0))


def _mesh(part: Part) -> Trimesh:
    mesh: Trimesh
    match part.shape:
        case "hull":
            mesh = trimesh.convex.convex_hull(np.array(part.vertices))
        case "box":
            mesh = creation.box(2 * part.half_sizes)
        case "sphere":
            mesh = creation.icosphere(2, part.half_sizes[0])
        case "cylinder":
            mesh = creation.cylinder(part.half_sizes[0], 2 * part.half_sizes[1])
        case "capsule":
            mesh = creation.capsule(2 * part.half_sizes[1], part.half_sizes[0], [8, 16])
    mesh.vertices = Pose.of([*part.position, *part.quaternion]).apply(mesh.vertices)
    return mesh
