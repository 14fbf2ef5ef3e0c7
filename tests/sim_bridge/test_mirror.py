"""A scene that declares a mirror has one in its physics."""

import numpy as np
import pytest

from curious_agent import CuriousError
from curious_agent.goals.layout import ArmLayout
from curious_agent.runs.config import merged
from sim_bridge.arm import ArmVectorEnv
from sim_bridge.scene import GRIPPER_START, Scene
from sim_bridge.scene_file import BUILT_IN, read_scene
from tests.sim_bridge.scripts import carry

WORLDS = 40


def largest_differences(name):
    """(D,), in the median world, between a clumsy grasp and its mirror image, both played out."""
    real, image = (ArmVectorEnv(name, WORLDS) for _ in range(2))
    layout, rng = real.scene.layout, np.random.default_rng(0)
    mirror, state = layout.mirror(GRIPPER_START[1]), real.reset(seed=0)[0]["observation"]
    image.reset(seed=0)
    origins = mirror.observations(state)[:, layout.positions[1:]]
    tracked = [thing.tracked_point for thing in real.scene.objects.values()]
    image.physics.reset(np.arange(WORLDS), origins - tracked)
    grasped, states, images = slice(*layout.positions[-1, [0, -1]] + [0, 1]), [], []
    for step in range(35):
        actions = carry(step, state, [1.3, 0.85, 0.6], grasped) + rng.normal(0, 0.3, (WORLDS, 4))
        states.append(state := real.step(actions)[0]["observation"])
        images.append(image.step(actions * mirror.action_signs)[0]["observation"])
    assert (state[:, grasped][:, 2] > 0.45).mean() > 0.3  # They did touch.
    errors = np.abs(mirror.observations(np.array(states)) - images)
    return np.median(errors.max(axis=0), axis=0)


@pytest.mark.parametrize("name", [name for name in BUILT_IN if read_scene(name).mirror])
def test_mirrored_actions_from_a_mirrored_start_give_the_mirror_image(name):
    differences = largest_differences(name)
    assert differences[read_scene(name).layout.positions].max() < 0.002
    assert differences.max() < 0.05  # Contacts make angular velocities chatter.


def test_the_hook_has_no_mirror():
    assert largest_differences("hook").max() > 0.1 and not read_scene("hook").mirror


def test_the_image_of_each_quantity():
    image = ArmLayout(("cube",)).mirror(y=10).observations(np.arange(25.0))
    positions, fingers, angles = [0, 19, 2, 3, 16, 5, 6, -7, 8], [10, 9], [-11, 12, -13]
    velocities = [14, -15, 16, -17, 18, -19, 20, -21, 22, 24, 23]
    assert image.tolist() == positions + fingers + angles + velocities


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"table": {"y": [0.5, 1.1]}}, "table must be centred"),
        ({"workspace": {"y": [0.2, 1.0]}}, "workspace must be centred"),
        ({"objects": {"cube": {"tracked_point": [0, 0.01, 0]}}}, "cube must be its own mirror"),
        (
            {
                "objects": {
                    "cube": {"parts": [{"shape": "box", "size": 0.1, "rotation": [0, 0, 9]}]}
                }
            },
            "cube must be its own mirror",
        ),
        ({"sensor_shift": {"object": "cube", "offset": [0, 0.1, 0], "step": 0}}, "sensor_shift"),
    ],
)
def test_a_lopsided_scene_cannot_declare_one(change, message):
    with pytest.raises(CuriousError, match=f"mirror: .*{message}"):
        Scene.checked(merged(read_scene("pick").model_dump(), change))
