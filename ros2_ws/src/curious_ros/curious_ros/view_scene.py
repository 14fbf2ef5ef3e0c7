"""The 3-D part of the browser view. It draws the same topics as rviz2 does."""

import io
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

import numpy as np
import trimesh
import viser
import yourdfpy
from ament_index_python import PackageNotFoundError, get_package_share_directory
from std_msgs.msg import String
from visualization_msgs.msg import Marker, MarkerArray

from curious_agent.errors import CuriousError
from curious_agent.goals.layout import SCENE_FRAME
from curious_ros import geometry
from curious_ros.link import LATCHED, Link

SHAPES = {
    Marker.CUBE: trimesh.creation.box(),
    Marker.SPHERE: trimesh.creation.icosphere(radius=0.5),
    Marker.CYLINDER: trimesh.creation.cylinder(radius=0.5, height=1),
}


class SceneView:
    def __init__(self, link: Link, server: viser.ViserServer) -> None:
        self._scene, self._diagnostics = server.scene, link.diagnostics
        self._frames = geometry.listen_to_tf(link.node)
        self._anchors: dict[str, Any] = {}
        self._drawn: dict[tuple[str, int], tuple[object, Any]] = {}
        self.text = ""
        """Of the text marker, which is easier to read beside the scene than in it."""
        link.node.create_subscription(String, "robot_description", self._draw_robot, LATCHED)
        link.node.create_subscription(MarkerArray, "markers", self._draw, geometry.STATIC_QOS)

    def follow_frames(self) -> None:
        for frame, anchor in self._anchors.items():
            with suppress(CuriousError):
                x, y, z, *turn = self._frames.look_up(frame, SCENE_FRAME).pose.numbers()
                anchor.position, anchor.wxyz, anchor.visible = (x, y, z), tuple(turn), True

    def _anchor(self, frame: str) -> str:
        """The name of the node in the view that follows `frame`."""
        if frame not in self._anchors:
            name = f"/frame{len(self._anchors)}"
            self._anchors[frame] = self._scene.add_frame(name, show_axes=False, visible=False)
        return str(self._anchors[frame].name)

    def _draw_robot(self, message: Any) -> None:
        try:
            robot = yourdfpy.URDF.load(io.BytesIO(message.data.encode()), filename_handler=_path)
        except Exception as error:  # Its parser raises whatever it runs into.
            return self._diagnostics.refuse(f"robot_description: {error!r:.200}")
        graph = robot.scene.graph
        for index, node in enumerate(graph.nodes_geometry):
            link = graph.transforms.parents[node]
            mesh = (
                robot.scene.geometry[graph[node][1]]
                .copy()
                .apply_transform(graph.get(node, link)[0])
            )
            self._scene.add_mesh_trimesh(f"{self._anchor(link)}/robot{index}", mesh)
        return None

    def _draw(self, message: Any) -> None:
        for marker in message.markers:
            key, looks = (marker.ns, marker.id), (marker.type, marker.scale, marker.header.frame_id)
            if marker.type == Marker.TEXT_VIEW_FACING:
                self.text = marker.text
                continue
            if key in self._drawn and (
                marker.action == Marker.DELETE or self._drawn[key][0] != looks
            ):
                self._drawn.pop(key)[1].remove()
            if marker.action == Marker.ADD and marker.type in (*SHAPES, Marker.TRIANGLE_LIST):
                if key not in self._drawn:
                    self._drawn[key] = looks, self._add(marker)
                x, y, z, *turn = geometry.pose_numbers(
                    marker.pose.position, marker.pose.orientation
                )
                handle = self._drawn[key][1]
                handle.position, handle.wxyz = (x, y, z), tuple(turn)

    def _add(self, marker: Any) -> Any:
        if shape := SHAPES.get(marker.type):
            vertices, faces = shape.vertices, shape.faces
        else:
            vertices = np.array([geometry.xyz(point) for point in marker.points]).reshape(-1, 3)
            faces = np.arange(len(vertices) // 3 * 3).reshape(-1, 3)
        colour = marker.color
        return self._scene.add_mesh_simple(
            f"{self._anchor(marker.header.frame_id)}/{marker.ns}{marker.id}",
            vertices * geometry.xyz(marker.scale),
            faces,
            color=(colour.r, colour.g, colour.b),
            opacity=colour.a if colour.a < 1 else None,
            flat_shading=marker.type != Marker.SPHERE,
        )


def _path(fname: str) -> str:
    """Of a mesh in a URDF. The argument's name is yourdfpy's."""
    scheme, _, rest = fname.partition("://")
    if scheme == "package":
        package, _, rest = rest.partition("/")
        with suppress(PackageNotFoundError):
            return f"{get_package_share_directory(package)}/{rest}"
    return unquote(rest) or fname
