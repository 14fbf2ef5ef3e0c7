"""Scene files, as people write them."""

import re

import gymnasium
import mujoco
import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

import sim_bridge
from curious_agent import CuriousError
from curious_agent.files import yaml_text
from sim_bridge.arm import ArmVectorEnv
from sim_bridge.arm_model import build_model
from sim_bridge.scene import GRIPPER_START
from sim_bridge.scene_file import BUILT_IN, read_scene
from sim_bridge.shapes import Part
from tests.sim_bridge import scripts

SCENE = """\
objects:
  can:
    shape: box
    size: 0.05
    mass: 0.5
    start: {x: [1.2, 1.45], y: [0.6, 0.9]}
modules:
  lift:
    moves: can
    goal: {z: [0.5, 0.6]}
    tolerance: 0.025
"""
BOX = "shape: box\n    size: 0.05"


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "scene.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_scene(path)

    return load


@pytest.mark.parametrize(
    "content",
    [
        SCENE.replace("0.025", "25e-3").replace("0.05", "5E-2"),
        SCENE.replace("\n", "\r\n").encode("utf-8-sig"),
        SCENE.encode("utf-16"),
        f"---\nformat: 1\n# né\n{SCENE}hints:\n  # lift: none\n",
        SCENE.replace("0.5\n", "'0.5'\n").replace(
            "goal: {z: [0.5, 0.6]}", "goal: [{z: [0.5, 0.6]}]"
        ),
        SCENE.replace(BOX, "parts: [{shape: box, size: [0.05]}]"),
    ],
    ids=range(6),
)
def test_a_file_is_read_as_it_was_meant(load, content):
    assert load(content) == load(SCENE)


TWO = "objects:\n  tin: {shape: sphere, size: 0.3, start: {x: 1.3, y: 0.75}}\n"
MISTAKES = [
    ("objects:", "objetcs:", "unknown key 'objetcs'; did you mean 'objects'"),
    ("mass", "mas", "objects.can: unknown key 'mas'; did you mean 'mass'"),
    ("size", "sise", "objects.can: unknown key 'sise'; did you mean 'size'"),
    ("mass: 0.5", "mass: 0.5\n    mass: 1", 'line 6: not valid YAML: found duplicate key "mass"'),
    ("moves: can", "moves: cna", "modules.lift.moves: unknown object 'cna'; did you mean 'can'"),
    ("    moves: can\n", "", "modules.lift.moves: this is required"),
    ("size: 0.05", "size: -0.05", "objects.can.size.0: input should be greater than or equal to"),
    ("size: 0.05", "size: [1, 2]", "objects.can: the size of a box must be [x, y, z]"),
    ("shape: box", "shape: cone", "objects.can.shape: input should be 'box', 'sphere'"),
    ("mass: 0.5", "mass: [2, 1]", "objects.can.mass: expected [low, high], got [2.0, 1.0]"),
    ("mass: 0.5", "mass: 0,5", "objects.can.mass.0: input should be a valid number"),
    ("mass: 0.5", "mass: .nan", "objects.can.mass.0: input should be"),
    ("[1.2, 1.45]", "[1, 2, 3]", "objects.can.start.x: expected a number or [low, high]"),
    ("[1.2, 1.45]", "[-0.1, 0.1]", "objects.can.start: it is not on the table"),
    ("{x:", "{relative_to: can, x:", "objects.can.start.relative_to: goes in a circle"),
    ("objects:\n", TWO, "start: it cannot be placed apart"),
    ("objects:", "spacing: 1\nobjects:", "objects.can.start: it cannot be placed apart"),
    ("[0.5, 0.6]", "0.43", "modules.lift.goal: it is always met at the start"),
    ("[0.5, 0.6]", "0.1", "modules.lift.goal: lies out of reach"),
    ("moves: can", "moves: can\n    follow: true", "modules.lift: to follow, a goal must be"),
    ("  can:", "  gripper:", "objects.gripper: that name is taken"),
    ("  can:", "  '\"/><geom size=\"9':", "is no valid name; use a letter"),
    ("  lift:", "  7:", "modules.7: 7 is no valid name"),
    (
        "objects:",
        "workspace: {x: [0, 1], y: [0, 1], z: [0, 1]}\nobjects:",
        "must contain the gripper",
    ),
    ("objects:", "hints: {lift: {after: rech}}\nobjects:", "hints.lift.after: unknown module"),
    ("objects:", "format: 2\nobjects:", "has format 2"),
    ("objects:", "format: '1'\nobjects:", "format must be a bare number"),
    (BOX, "mesh: absent.stl", "objects.can.mesh: cannot read"),
    (BOX, "mesh: scene.yaml", "must end in one of .stl"),
    (BOX, f"{BOX}\n    parts: []", "give either one shape, or a list of parts"),
    (
        "objects:\n",
        "objects:\n" + "".join(f"  o{i}: 0\n" for i in range(64)),
        "may have 64 objects",
    ),
    (
        "modules:\n",
        "modules:\n" + "".join(f"  m{i}: 0\n" for i in range(256)),
        "may have 256 modules",
    ),
    ("objects:", "#" * 300_000 + "\nobjects:", "too large: the limit is 256,000 bytes"),
    (
        "objects:",
        "a0: &a0 {x: 1}\n"
        + "".join(f"a{i + 1}: &a{i + 1} {{<<: [*a{i}, *a{i}]}}\n" for i in range(60))
        + "objects:",
        "too large: the limit is 200,000 values",
    ),
]


@pytest.mark.parametrize(("old", "new", "message"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_gets_one_line_with_the_file_and_the_key(load, tmp_path, old, new, message):
    with pytest.raises(CuriousError, match=re.escape(message)) as error:
        load(SCENE.replace(old, new))
    assert str(error.value).startswith(str(tmp_path / "scene.yaml")) and "\n" not in str(
        error.value
    )


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_scene_that_is_written_out_reads_back_the_same(load, name):
    scene = read_scene(name)
    assert load(yaml_text(scene.model_dump(mode="json", exclude_none=True), inline=True)) == scene


def test_a_name_never_changes_the_model(load):
    models = [build_model(load(SCENE.replace("can", name)), 0.005) for name in ("can", "floor0")]
    buffers = [np.empty(mujoco.mj_sizeModel(model), np.uint8) for model in models]
    for model, buffer in zip(models, buffers, strict=True):
        mujoco.mj_saveModel(model, None, buffer)
    assert np.array_equal(*buffers)


@pytest.mark.parametrize(
    "solid",
    [
        "shape: sphere\n    size: 0.05",
        "shape: cylinder\n    size: [0.04, 0.06]",
        "shape: capsule\n    size: [0.04, 0.1]\n    rotation: [0, 90, 0]",
        "parts: [{shape: box, size: 0.04}, {shape: sphere, size: 0.03, position: [0, 0, 0.02]}]",
        "mesh: block.stl\n    scale: 1e-3",
    ],
)
@pytest.mark.parametrize("mass", [0.02, 2])
def test_each_shape_rests_on_the_table_and_can_be_lifted(load, tmp_path, solid, mass):
    trimesh.creation.box([50, 40, 50]).export(tmp_path / "block.stl")
    envs = ArmVectorEnv(load(SCENE.replace(BOX, solid).replace("0.5\n", f"{mass}\n")), 10)
    assert envs.physics.batch.model.body_mass[-1] == mass
    history, _ = scripts.play(envs, "lift", scripts.idle)
    assert np.abs(history[..., 3:6] - history[0, :, 3:6]).max() < 0.002
    assert scripts.play(envs, "lift", scripts.carry)[1]["is_success"].mean() >= 0.9


@pytest.mark.parametrize(
    ("suffix", "kind"), [("stl", "stl"), ("STL", "stl_ascii"), ("obj", "obj"), ("ply", "ply")]
)
def test_a_mesh_becomes_its_corners(load, tmp_path, suffix, kind):
    trimesh.creation.box([0.1, 0.2, 0.04]).subdivide().export(tmp_path / f"a.{suffix}", kind)
    (part,) = load(SCENE.replace(BOX, f"mesh: a.{suffix}")).objects["can"].parts
    assert part.bounds == pytest.approx(np.outer([-1, 1], [0.05, 0.1, 0.02]))
    assert (np.abs(part.vertices) == [0.05, 0.1, 0.02]).all(axis=1).sum() >= 8


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"junk" * 99, "objects.can.mesh: "),
        (trimesh.creation.box([50] * 3).export(file_type="stl"), "scale: 0.001"),
    ],
    ids=["junk", "millimetres"],
)
def test_a_bad_mesh_is_named(load, tmp_path, content, message):
    (tmp_path / "a.stl").write_bytes(content)
    with pytest.raises(CuriousError, match=message):
        load(SCENE.replace(BOX, "mesh: a.stl"))


@given(st.tuples(*[st.floats(-180, 180)] * 3))
def test_the_bounds_of_a_turned_cylinder_are_those_of_its_surface(rotation):
    points = trimesh.creation.cylinder(0.1, 0.6, sections=256).vertices
    turn = trimesh.transformations.euler_matrix(*np.radians(rotation), "sxyz")[:3, :3]
    points = points @ turn.T + [1, 2, 3]
    part = Part(shape="cylinder", size=[0.2, 0.6], rotation=rotation, position=(1, 2, 3))
    assert part.bounds == pytest.approx(np.array([points.min(0), points.max(0)]), abs=1e-4)


def test_many_objects_start_apart(load):
    things = "".join(f"  o{i}: {{shape: box, size: 0.04}}\n" for i in range(9))
    envs = ArmVectorEnv(load(SCENE.replace("objects:\n", "objects:\n" + things)), 20)
    history, _ = scripts.play(envs, "lift", scripts.idle)
    assert np.abs(history[..., :63] - history[0, :, :63]).max() < 0.002


def test_a_scene_needs_no_object(load):
    envs = ArmVectorEnv(load("modules: {up: {moves: gripper, goal: {z: 0.7}}}"), 2)
    assert scripts.play(envs, "up", scripts.reach)[1]["is_success"].all()


def test_mass_and_friction_are_drawn_for_each_episode_and_act(load):
    envs = ArmVectorEnv(
        load(SCENE.replace("mass: 0.5", "mass: [1, 3]\n    friction: [0.1, 0.3]")), 200
    )
    batch, drawn = envs.physics.batch, []
    for seed in (0, 1, 0):
        envs.reset(seed=seed)
        drawn.append(
            np.array(
                [batch.expanded("body_mass")[:, -1], batch.expanded("geom_friction")[:, -1, 0]]
            )
        )
    assert np.array_equal(drawn[0], drawn[2]) and (drawn[0] != drawn[1]).all()
    assert np.percentile(drawn[0], [0, 100], axis=1) == pytest.approx(
        np.array([[1, 0.1], [3, 0.3]]), rel=0.05
    )

    start = batch.qpos[:, -7].copy()
    batch.qvel[:, -6] = 0.5
    for _ in range(25):
        observation = envs.step(np.zeros((200, 4)))[0]["observation"]
    assert np.abs(observation[:, :3] - GRIPPER_START).max() < 0.002 and not envs.divergences
    assert batch.qpos[:, -7] - start == pytest.approx(0.5**2 / (2 * 9.81 * drawn[0][1]), rel=0.15)


def test_sensor_noise(load):
    history, _ = scripts.play(
        ArmVectorEnv(load(SCENE + "sensor_noise: 2e-3"), 20), "lift", scripts.idle
    )
    assert history[..., :6].std(axis=0).mean(axis=0) == pytest.approx([0.002] * 6, rel=0.1)


def test_action_delay(load):
    envs = ArmVectorEnv(load(SCENE + "action_delay: [1, 3]"), 30)
    history, _ = scripts.play(envs, "lift", lambda *_: np.tile([0, 0, 1, 0], (30, 1)))
    assert set((np.diff(history[..., 2], axis=0) > 0.005).argmax(axis=0)) == {1, 2, 3}


def test_a_file_can_be_a_gymnasium_environment(tmp_path):
    (tmp_path / "mine.yaml").write_text(SCENE + "episode_steps: 2")
    sim_bridge.register_scene("MyScene-v0", tmp_path / "mine.yaml")
    env = gymnasium.make("MyScene-v0")
    env.reset(seed=0)
    assert [env.step(np.zeros(4))[3] for _ in range(2)] == [False, True]
