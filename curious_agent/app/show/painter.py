"""Triangles, painted from far to near. MuJoCo's own renderer needs OpenGL, which servers lack."""

from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from curious_agent.goals.arrays import Floats, Ints
from curious_agent.goals.pose import Pose
from sim_bridge.colours import Colour
from sim_bridge.looks import Looks

LIGHT = np.array([0.35, -0.45, 0.82])
GRAIN = 30
"""So that their order is right, coarse meshes are cut to this part of the way to the focus."""
MANY_FACES = 400
FOCAL_LENGTH = 1.6
"""In heights of the picture."""
OVERSAMPLING = 2


class Painter:
    def __init__(self, looks: Looks, size: tuple[int, int]) -> None:
        self._eye, self._size = np.array(looks.eye), OVERSAMPLING * np.array(size)
        ahead = looks.focus - self._eye
        right = np.cross(ahead, [0, 0, 1])
        axes = np.array([right, np.cross(ahead, right), ahead])
        self._axes = axes / np.linalg.norm(axes, axis=1, keepdims=True)
        self._top = looks.solids[0].mesh.bounds[1, 2]
        self._solids: list[tuple[str, Floats, Ints, Colour]] = []
        for frame, mesh, colour in looks.solids:
            fine: Any = mesh.copy()
            if len(mesh.faces) > MANY_FACES:
                fine.merge_vertices(digits_vertex=2)  # To a centimetre.
                fine.update_faces(fine.nondegenerate_faces())
            elif self._solids:
                fine = mesh.subdivide_to_size(float(np.linalg.norm(ahead)) / GRAIN)
            self._solids.append((frame, np.array(fine.vertices), np.array(fine.faces), colour))

    def __call__(self, poses: dict[str, Pose]) -> Image.Image:
        shown = [(poses[f].apply(v)[faces], c) for f, v, faces, c in self._solids if f in poses]
        corners = np.concatenate([triangles for triangles, _ in shown])
        colours = np.repeat([c for _, c in shown], [len(each) for each, _ in shown], axis=0)
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-20
        colours[:, :3] *= 0.7 + 0.3 * (normals @ LIGHT)[:, None]
        seen = (corners - self._eye) @ self._axes.T
        depths = seen[..., 2]
        pixels = seen[..., :2] / depths[..., None] * FOCAL_LENGTH * self._size[1] + self._size / 2
        visible = ((corners[:, 0] - self._eye) * normals).sum(axis=1) < 0
        visible &= ((pixels > 0).any(axis=1) & (pixels < self._size).any(axis=1)).all(axis=1)
        visible &= (depths > 0).all(axis=1)
        layers = np.where(corners[..., 2].max(axis=1) > self._top, 1, -1)
        layers[: len(shown[0][0])] = 0  # The ground hides what is below it, and nothing else.
        order = np.lexsort([-depths.mean(axis=1), layers])
        order = order[visible[order]]
        image = Image.new("RGB", tuple(self._size.tolist()), "white")
        polygon, inks = ImageDraw.Draw(image, "RGBA").polygon, (255 * colours[order]).astype(int)
        for points, ink in zip(pixels[order].reshape(-1, 6).tolist(), inks.tolist(), strict=True):
            polygon(points, tuple(ink))
        return image.reduce(OVERSAMPLING)
