"""The simulated arm as a URDF, made from the same file as its MuJoCo model."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import mujoco
import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from curious_agent.goals.arrays import Floats
from sim_bridge.arm_model import BASE_SHIFT, GRIP_SITE, LOCKED_JOINTS, PALM
from sim_bridge.upstream import FETCH_XML

STOCK, OURS = "robot0:", "fetch/"
"""How the names of links and joints begin."""
BASE = f"{OURS}base_link"


class Joint(NamedTuple):
    name: str
    kind: str
    """As URDF calls it."""
    axis: Floats
    limits: Floats


class Visual(NamedTuple):
    name: str
    position: Floats
    rgba: Floats
    mesh: Path | None
    size: Floats
    """Of the box that it is, if it has no mesh."""


class Link(NamedTuple):
    name: str
    parent: str
    origin: Floats
    """In its parent: x, y, z in m, then a quaternion w, x, y, z."""
    joint: Joint | None = None
    visuals: tuple[Visual, ...] = ()

    def pose(self, position: float) -> Floats:
        """Like `origin`, with its joint at `position`."""
        assert self.joint
        shift, turn, pose = np.zeros(3), np.array([1.0, 0, 0, 0]), np.empty(7)
        if self.joint.kind == "prismatic":
            shift += position * self.joint.axis
        else:
            mujoco.mju_axisAngle2Quat(turn, self.joint.axis, position)
        mujoco.mju_mulPose(pose[:3], pose[3:], self.origin[:3], self.origin[3:], shift, turn)
        return pose


@cache
def arm_links() -> list[Link]:
    """The base comes first, with its origin in the scene. Joints are in the order of `qpos`."""
    spec = mujoco.MjSpec.from_file(str(FETCH_XML))
    base = spec.body(f"{STOCK}base_link")
    base.pos += BASE_SHIFT
    grip = np.array([*spec.site(GRIP_SITE).pos, 1, 0, 0, 0])
    return [*_links(spec, base, parent=""), Link(_ours(GRIP_SITE), _ours(PALM), grip)]


def urdf_text() -> str:
    robot = Element("robot", name="fetch")
    for link in arm_links():
        SubElement(robot, "link", name=link.name).extend(map(_element, link.visuals))
        if link.parent:
            robot.append(_joint(link))
    indent(robot)
    return tostring(robot, "unicode")


def _links(spec: mujoco.MjSpec, body: mujoco.MjsBody, parent: str) -> Iterator[Link]:
    joint = None
    for free in (each for each in body.joints if each.name[len(STOCK) :] not in LOCKED_JOINTS):
        hinge = "revolute" if free.range.any() else "continuous"
        kind = "prismatic" if free.type == mujoco.mjtJoint.mjJNT_SLIDE else hinge
        joint = Joint(_ours(free.name), kind, free.axis.copy(), free.range.copy())
    origin = np.array([*body.pos, *body.quat / np.linalg.norm(body.quat)])
    visuals = tuple(_visual(spec, geom) for geom in body.geoms)
    yield Link(_ours(body.name), parent, origin, joint, visuals)
    for child in body.bodies:
        if child.geoms:  # The others are cameras.
            yield from _links(spec, child, _ours(body.name))


def _visual(spec: mujoco.MjSpec, geom: mujoco.MjsGeom) -> Visual:
    folder = (FETCH_XML.parent / spec.meshdir).resolve()
    mesh = folder / spec.mesh(geom.meshname).file if geom.meshname else None
    return Visual(_ours(geom.name), geom.pos.copy(), geom.rgba.copy(), mesh, 2 * geom.size)


def _element(visual: Visual) -> Element:
    element = Element("visual")
    SubElement(element, "origin", xyz=_text(visual.position))
    geometry = SubElement(element, "geometry")
    if visual.mesh:
        SubElement(geometry, "mesh", filename=visual.mesh.as_uri())
    else:
        SubElement(geometry, "box", size=_text(visual.size))
    material = SubElement(element, "material", name=visual.name)
    SubElement(material, "color", rgba=_text(visual.rgba))
    return element


def _joint(link: Link) -> Element:
    name, kind = (link.joint.name, link.joint.kind) if link.joint else (f"{link.name}_fix", "fixed")
    joint = Element("joint", name=name, type=kind)
    SubElement(joint, "parent", link=link.parent)
    SubElement(joint, "child", link=link.name)
    angles = Rotation.from_quat(link.origin[3:], scalar_first=True).as_euler("xyz")
    SubElement(joint, "origin", xyz=_text(link.origin[:3]), rpy=_text(angles))
    if link.joint:
        SubElement(joint, "axis", xyz=_text(link.joint.axis))
        if kind != "continuous":
            lower, upper = map(str, link.joint.limits)
            SubElement(joint, "limit", lower=lower, upper=upper, effort="0", velocity="0")
    return joint


def _ours(name: str) -> str:
    return name.replace(STOCK, OURS)


def _text(numbers: ArrayLike) -> str:
    return " ".join(f"{number:.9g}" for number in np.ravel(numbers))
