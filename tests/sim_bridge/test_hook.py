"""The hook scene is what it claims to be."""

import gymnasium
import numpy as np
import pytest

from sim_bridge.arm_model import build_model
from sim_bridge.scene import GRIPPER_START
from sim_bridge.scene_file import read_scene
from tests.sim_bridge import scripts
from tests.sim_bridge.scripts import BOX, GRIPPER, play

MODULES = ["reach", "hook", "box"]


def worlds(count=50, **settings):
    return gymnasium.make_vec("sim_bridge:CuriousHook-v0", count, **settings)


@pytest.mark.parametrize("substep", [0.005, 0.002])
@pytest.mark.parametrize("module", MODULES)
def test_a_script_solves_each_module(module, substep):
    _, info = play(worlds(substep=substep), module, getattr(scripts, module))
    assert info["is_success"].mean() >= 0.95


@pytest.mark.parametrize("module", MODULES)
def test_doing_nothing_solves_nothing_and_moves_nothing(module):
    history, info = play(worlds(200), module, scripts.idle)
    assert not info["is_success"].any()
    assert np.abs(history[:, :, :12] - history[0, :, :12]).max() < 0.001


def test_starts_and_goals_lie_where_the_task_puts_them():
    observation, info = worlds(1000).reset(seed=0)
    state = observation["observation"]
    gripper, box, hook = state[:, GRIPPER], state[:, BOX], state[:, scripts.HOOK]
    origin = hook + np.array([0.125, 0, 0])
    assert np.abs(gripper - GRIPPER_START).max() < 0.001
    assert box[:, 0].min() >= 1.62
    assert_spans(origin[:, 1] - GRIPPER_START[1], -0.15, 0.15)
    assert_spans(box[:, 0] - origin[:, 0], 0, 0.185)  # Short of the cross-piece.
    assert_spans(box[:, 1] - origin[:, 1], 0.05, 0.25)  # Clear of the shaft.
    moves = info["goals"] - np.stack([gripper, hook, box], axis=1)
    assert np.linalg.norm(moves, axis=2).min() > 0.05
    assert_spans(moves[:, 0], -0.15, 0.15)
    assert_spans(moves[:, 1, :2], -0.15, 0.15)
    assert_spans(moves[:, 2, 0], -0.15, -0.06)
    assert np.abs(moves[:, 1, 2]).max() < 1e-6 and np.abs(moves[:, 2, 1:]).max() < 1e-6


def assert_spans(values, low, high):
    assert low - 1e-6 <= values.min() < low + 0.01 and high - 0.01 < values.max() <= high + 1e-6


def test_the_objects_have_their_masses():
    assert build_model(read_scene("hook"), 0.005).body_mass[-2:] == pytest.approx([2, 20])


def lunge(step, observation, goal):
    return scripts.towards(observation, observation[:, BOX], scripts.OPEN)


def swoop(step, observation, goal):
    """Take a run-up from behind and above."""
    point = observation[:, BOX] + ([-0.6, 0, 0.15] if step % 25 < 10 else [0.5, 0, -0.1])
    return scripts.towards(observation, point, (-1) ** step)


def sweep(step, observation, goal):
    return np.tile([1, (-1) ** (step // 12), -1, 1], (len(observation), 1))


@pytest.mark.parametrize("script", [lunge, swoop, sweep])
def test_no_script_moves_the_box_without_the_hook(script):
    envs = worlds()
    envs.reset(seed=0)
    physics = envs.physics
    origins = np.tile([[1.62, 0, 0.425], [2.15, 0.5, 0.42]], (50, 1, 1))  # The hook is far away.
    origins[:, 0, 1] = np.linspace(0.6, 1.1, 50)
    physics.reset(np.arange(50), origins)
    history = [envs.step(np.zeros((50, 4)))[0]["observation"]]
    for step in range(49):
        history.append(envs.step(script(step, history[-1], None))[0]["observation"])
    history = np.array(history)
    assert 1.51 < history[..., 0].max() <= 1.52 + 1e-3
    assert np.abs(history[..., BOX] - history[0, :, BOX]).max() < 0.001
