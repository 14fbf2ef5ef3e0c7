"""A performance as a GIF or a video. It needs no screen, no GPU and no OpenGL."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import imageio.v2 as imageio
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Poly3DCollection
from PIL import Image, ImageDraw, ImageOps

from curious_agent.app.show.performance import Moment, Performance, Picture
from curious_agent.errors import CuriousError, needing
from curious_agent.files import reporting
from curious_agent.goals.pose import Pose
from curious_agent.runs.storage import write_atomically
from sim_bridge.looks import Looks

SIZE = (640, 400)
MOST_FRAMES = 3000
LIGHT = np.array([0.35, -0.45, 0.82])
GRAIN = 25
"""Triangles are drawn from far to near, so none may be longer than this part of the eye's way."""


def write_video(performance: Performance, path: Path, episodes: int | None) -> int:
    """Returns the number of frames."""
    kind = path.suffix.lower()
    if kind not in (".gif", ".mp4"):
        raise CuriousError(f"the name {path} must end in .gif or .mp4")
    if kind == ".mp4":
        with needing("video"):
            import imageio_ffmpeg  # noqa: F401
    with reporting("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
    moments = chain.from_iterable(islice(performance.episodes, episodes or performance.skills))
    period, count = performance.period, 0
    options: Any = {"duration": 1000 * period, "loop": 0} if kind == ".gif" else {"fps": 1 / period}
    with TemporaryDirectory() as scratch:
        with imageio.get_writer(draft := Path(scratch, f"video{kind}"), **options) as writer:
            for picture in _pictures(performance.looks, islice(moments, MOST_FRAMES)):
                writer.append_data(picture)
                count += 1
        write_atomically(path, draft.read_bytes())
    return count


def _pictures(looks: Looks | None, moments: Iterator[Moment]) -> Iterator[Picture]:
    painter = looks and Painter(looks)
    for caption, scene in moments:
        picture = painter(scene) if painter and isinstance(scene, dict) else np.asarray(scene)
        image = ImageOps.pad(Image.fromarray(picture).convert("RGB"), SIZE, color="white")
        style: Any = {"stroke_width": 2, "stroke_fill": "white", "font_size": 20}
        ImageDraw.Draw(image).text((12, 8), caption, "black", **style)
        yield np.asarray(image)


class Painter:
    def __init__(self, looks: Looks) -> None:
        self._eye, focus = np.array(looks.eye), np.array(looks.focus)
        distance = np.linalg.norm(way := self._eye - focus)
        ground, *others = looks.solids
        self._top = ground.mesh.bounds[1, 2]
        self._solids = [ground]
        for solid in others:
            mesh: Any = solid.mesh.subdivide_to_size(distance / GRAIN)
            self._solids.append(solid._replace(mesh=mesh))
        self._canvas: Any = FigureCanvasAgg(
            figure := Figure(np.divide(SIZE, 100).tolist(), dpi=100)
        )
        axes: Any = figure.add_axes((0, -0.3, 1, 1.6), projection="3d", computed_zorder=False)
        axes.view_init(*np.degrees([np.arcsin(way[2] / distance), np.arctan2(way[1], way[0])]))
        x, y, z = focus[:, None] + [-distance / 4, distance / 4]
        axes.set(xlim=x, ylim=y, zlim=z, box_aspect=(1, 1, 1))
        axes.set_axis_off()
        self._layers = [Poly3DCollection([], linewidth=0.3, clip_on=False) for _ in range(3)]
        """What is below the ground's top, the ground, and what is above."""
        for layer in self._layers:
            axes.add_collection3d(layer, autolim=False)

    def __call__(self, poses: dict[str, Pose]) -> Picture:
        parts = []
        for index, (frame, mesh, colour) in enumerate(self._solids):
            if pose := poses.get(frame):
                corners = pose.apply(np.array(mesh.vertices))[mesh.faces]
                normals = pose.rotation.apply(np.array(mesh.face_normals))
                colours = np.tile(colour, (len(normals), 1))
                colours[:, :3] *= 0.7 + 0.3 * (normals @ LIGHT)[:, None]
                layers = np.where(corners[..., 2].mean(axis=1) < self._top - 1e-3, 0, 2)
                facing = normals @ (self._eye - corners.mean(axis=(0, 1))) > -0.3
                parts.append(
                    [a[facing] for a in (corners, colours, layers if index else 1 + 0 * layers)]
                )
        corners, colours, layers = map(np.concatenate, zip(*parts, strict=True))
        for index, layer in enumerate(self._layers):
            layer.set_verts(corners[layers == index])
            shown = colours[layers == index]
            layer.set(facecolor=shown, edgecolor=shown * (shown[:, 3:] == 1))  # Edges hide seams.
        self._canvas.draw()
        return np.array(self._canvas.buffer_rgba())
