"""The arena keeps its rules."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

ID = "sim_bridge:CuriousArena-v0"
NAMES = ["move", "tool", "heavy", "unreliable", "random"]


def worlds(count=60, **settings):
    return gymnasium.make_vec(ID, count, autoreset=False, **settings)


def steer(state, point):
    """Towards `point`, and sideways where something is in the way."""
    way, velocity = point - state[:, :2], state[:, 10:12]
    distance = np.linalg.norm(way, axis=1, keepdims=True) + 1e-9
    force = 5 * (way / distance * np.minimum(0.6 * np.sqrt(distance), 1.2) - velocity)
    for obstacle in (state[:, 4:6], state[:, 6:8], state[:, 8:10]):
        gap = obstacle - state[:, :2]
        size = np.linalg.norm(gap, axis=1, keepdims=True)
        ahead = (size > 0) & (size < 3) & ((gap * way).sum(axis=1, keepdims=True) > 0)
        ahead &= np.linalg.norm(obstacle - point, axis=1, keepdims=True) > 0
        side = np.sign(gap[:, :1] * way[:, 1:] - gap[:, 1:] * way[:, :1])
        force += ahead * 8 * side * gap[:, ::-1] * [-1, 1] / (size**2 + 1e-9)
    return force / np.maximum(np.abs(force).max(axis=1, keepdims=True), 1)


def fetch(envs, module, objects, steps=1600):
    """Touch `objects` in turn, then head for the goal. Returns the last state and info."""
    observation, info = envs.reset(seed=0, options={"module": module})
    for _ in range(steps):
        state, point = observation["observation"], observation["desired_goal"]
        for index in (NAMES.index(name) for name in reversed(objects)):
            point = np.where(state[:, 13 + index, None], point, state[:, 2 * index : 2 * index + 2])
        observation, _, _, _, info = envs.step(steer(state, point))
    return observation["observation"], info


@pytest.mark.filterwarnings("ignore:.*infinity")
def test_it_passes_the_checker():
    check_env(gymnasium.make(ID).unwrapped)


@pytest.mark.parametrize(
    ("module", "objects", "low", "high"),
    [
        ("move", [], 0.9, 1),
        ("tool", ["tool"], 0.9, 1),
        ("heavy", ["tool", "heavy"], 0.9, 1),
        ("unreliable", ["unreliable"], 0.35, 0.65),
        ("random", ["random"], 0, 0.05),
    ],
)
def test_what_a_script_can_do(module, objects, low, high):
    assert low <= fetch(worlds(), module, objects)[1]["is_success"].mean() <= high


def test_without_the_tool_the_heavy_object_is_a_fixed_obstacle():
    envs = worlds()
    start = envs.reset(seed=0)[0]["observation"]
    state, _ = fetch(envs, "heavy", ["heavy"], steps=400)
    bare = state[:, 14] == 0
    gaps = np.linalg.norm(state[bare, :2] - state[bare, 4:6], axis=1)
    assert np.array_equal(state[bare, 4:6], start[bare, 4:6])
    assert gaps.min() > 1.05 and np.median(gaps) < 1.4


def test_starts_and_goals():
    observation, info = worlds(500).reset(seed=0)
    state = observation["observation"]
    points = np.hstack([state[:, 2:10].reshape(-1, 4, 2), info["goals"]])
    radii = np.linalg.norm(points, axis=2)
    gaps = np.linalg.norm(points[:, :, None] - points[:, None], axis=3) + 99 * np.eye(9)
    assert 5 <= radii.min() < 5.05 and 9.95 < radii.max() <= 10
    assert 1.2 < gaps[:, :4, :4].min() < 1.3 and 1.5 < gaps[:, 4:].min() < 1.6
    assert 0.95 < np.abs(state[:, :2]).max() <= 1
    assert state[:, 10:12].std() == pytest.approx(0.1, abs=0.01)


def test_a_push_accelerates_the_agent_and_a_wall_stops_it():
    envs = worlds(1)
    before = envs.reset(seed=0, options={"endless": True})[0]["observation"][0]
    envs.batch.qpos[0, :2] = 0, 13  # Clear of every object.
    envs.batch.qvel[0, 1] = before[11] = 0
    states = [envs.step([[1, 0]])[0]["observation"][0] for _ in range(400)]
    assert states[0][10:12] - before[10:12] == pytest.approx([0.0191, 0], abs=1e-5)
    assert states[-1][0] == pytest.approx(14.3, abs=0.02)


def test_long_substeps_in_the_open_change_nothing():
    quick, exact = (fetch(worlds(20, substep=s), "heavy", ["heavy"], 300)[0] for s in (None, 0.01))
    assert quick == pytest.approx(exact, abs=1e-4)


def test_success_takes_five_steps_earns_the_dense_bonus_and_ends_the_simulation():
    envs = worlds(2, module="move", reward="dense")
    _, info = envs.reset(seed=0)
    envs.batch.qpos[0, :2], envs.batch.qvel[0, :2] = info["goals"][0, 0] + [0.5, 0], 0
    steps = [envs.step(np.zeros((2, 2))) for _ in range(8)]
    assert [step[1][0] for step in steps] == pytest.approx([9.85] * 4 + [109.85, 0, 0, 0])
    assert [step[2][0] for step in steps] == [False] * 4 + [True] * 4
    assert envs.batch.time == pytest.approx([5 * 0.05, 8 * 0.05])


def test_the_random_object_drifts_by_itself_and_the_others_do_not():
    envs = worlds(20)
    start = envs.reset(seed=0)[0]["observation"]
    for _ in range(200):
        state = envs.step(-envs.batch.qvel[:, :2] * 10)[0]["observation"]
    assert np.array_equal(state[:, 2:8], start[:, 2:8])
    assert 0.1 < np.abs(state[:, 8:10] - start[:, 8:10]).mean() < 1
