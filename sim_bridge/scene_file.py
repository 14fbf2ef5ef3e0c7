"""From a YAML file, with its meshes, to a scene that needs no file."""

import io
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from curious_agent.errors import CuriousError, unknown
from curious_agent.files import read_bytes, read_settings
from curious_agent.goals.arrays import Floats
from curious_agent.settings import Settings, Values
from sim_bridge.placement import Placement
from sim_bridge.scene import MAX_MODULES, MAX_OBJECTS, MAX_PARTS, Scene, SceneObject
from sim_bridge.shapes import MAX_VERTICES, Part, check_solid

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("scenes").glob("*.yaml"))}
MAX_BYTES = 256_000
MAX_MESH_BYTES = 20_000_000
MESH_TYPES = (".stl", ".obj", ".ply")


class MeshFile(Settings):
    mesh: Path
    """Relative to the scene file."""
    scale: float = Field(default=1, gt=0)


PART_KEYS = (*Part.model_fields, *MeshFile.model_fields)


def read_scene(name_or_path: str | Path) -> Scene:
    """A built-in scene, or the one in a file. A mistake gets an error with the file and key."""
    path = BUILT_IN.get(str(name_or_path)) or Path(name_or_path).expanduser()
    values = read_settings(path, Scene, MAX_BYTES)
    try:
        _check_counts(values)
        scene = _scene_of(values, path.parent)
        Placement(scene).check()
    except CuriousError as error:
        raise CuriousError(f"{path}: {error}") from None
    return scene


def _check_counts(values: Values) -> None:
    """First of all, so that the refusal is quick."""
    objects = _group(values.get("objects"))
    lists = [_group(thing).get("parts") for thing in objects.values()]
    parts = sum(len(each) if isinstance(each, list) else 1 for each in lists)
    for key, kind, count, limit in (
        ("objects", "objects", len(objects), MAX_OBJECTS),
        ("objects", "parts", parts, MAX_PARTS),
        ("modules", "modules", len(_group(values.get("modules"))), MAX_MODULES),
    ):
        if count > limit:
            raise CuriousError(f"{key}: a scene may have {limit} {kind}, and this has {count}")


def _scene_of(values: Values, folder: Path) -> Scene:
    objects = {
        name: _with_parts(thing, folder, ("objects", name))
        for name, thing in _group(values.get("objects")).items()
    }
    return Scene.checked(values | ({"objects": objects} if objects else {}))


def _with_parts(thing: Any, folder: Path, place: tuple[object, ...]) -> Any:
    """An object with its parts checked. One that has a single part may have its keys itself."""
    if not isinstance(thing, dict):
        return thing
    _check_keys(thing, (*SceneObject.model_fields, *PART_KEYS), place)
    own = {key: value for key, value in thing.items() if key not in PART_KEYS}
    part = {key: value for key, value in thing.items() if key in PART_KEYS}
    if "parts" not in thing:
        return own | {"parts": [_part(part, folder, place)]}
    if part or not isinstance(thing["parts"], list):
        raise CuriousError.at(place, "give either one shape, or a list of parts with one each")
    parts = enumerate(thing["parts"])
    return own | {"parts": [_part(each, folder, (*place, "parts", i)) for i, each in parts]}


def _part(values: Any, folder: Path, place: tuple[object, ...]) -> Part:
    _check_keys(_group(values), PART_KEYS, place)
    if mesh := {key: values[key] for key in MeshFile.model_fields if key in _group(values)}:
        file = MeshFile.checked(mesh, place)
        if values.keys() & {"size", "vertices"} or values.get("shape", "mesh") != "mesh":
            raise CuriousError.at(place, "a mesh has a scale, and no other shape or size")
        try:
            vertices = _hull(folder / file.mesh.expanduser(), file.scale)
        except (CuriousError, ValueError) as error:
            raise CuriousError.at((*place, "mesh"), str(error)) from None
        rest = {key: value for key, value in values.items() if key not in mesh}
        values = rest | {"shape": "hull", "vertices": vertices.tolist()}
    return Part.checked(values, place)


def _hull(path: Path, scale: float) -> Floats:
    """The vertices of a mesh that lie furthest out, in each of many directions."""
    import trimesh  # It is slow to import.

    if path.suffix.lower() not in MESH_TYPES:
        raise ValueError(f"{path} must end in one of {', '.join(MESH_TYPES)}")
    content = io.BytesIO(read_bytes(path, MAX_MESH_BYTES))
    try:
        mesh = trimesh.load_mesh(
            content, path.suffix.lower()[1:], process=False, skip_materials=True
        )
    except Exception as error:  # Its parsers raise whatever they run into.
        raise ValueError(f"{path} is not a valid mesh: {error!r:.80}") from None
    vertices = scale * np.asarray(mesh.vertices)
    check_solid(vertices)
    axes = [way for way in product((-1, 0, 1), repeat=3) if any(way)]
    others = np.random.default_rng(0).normal(size=(MAX_VERTICES - len(axes), 3))
    stretched = vertices / np.ptp(vertices, axis=0)  # So that a long mesh is more than two ends.
    furthest = [(stretched @ direction).argmax() for direction in np.vstack([axes, others])]
    return np.asarray(vertices[np.unique(furthest)].round(5))


def _group(value: Any) -> Values:
    """What is no group is left for the schema to refuse."""
    return value if isinstance(value, dict) else {}


def _check_keys(values: Values, valid: tuple[str, ...], place: tuple[object, ...]) -> None:
    for key in values:
        if key not in valid:
            raise CuriousError.at(place, unknown("key", str(key), valid))
