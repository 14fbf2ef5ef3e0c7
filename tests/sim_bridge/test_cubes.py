"""The scenes with cubes are what they claim to be."""

from functools import partial

import gymnasium
import numpy as np
import pytest

from curious_agent import CuriousError
from tests.sim_bridge import scripts
from tests.sim_bridge.scripts import GRIPPER, carry, play
from tests.sim_bridge.test_hook import assert_spans

A, B, C = slice(3, 6), slice(9, 12), slice(15, 18)
SOLUTIONS = {
    ("Cubes", "reach"): scripts.reach,
    ("Cubes", "push"): carry,
    ("Cubes", "pick"): carry,
    ("Cubes", "stack"): scripts.stack,
    ("Pick", "reach"): scripts.reach,
    ("Pick", "pick"): carry,
    ("Shift", "reach"): scripts.reach,
    ("Shift", "push_a"): carry,
    ("Shift", "hold"): carry,
    ("Shift", "push_c"): partial(carry, cube=C),
}


def worlds(scene="Cubes", count=50, **settings):
    return gymnasium.make_vec(f"sim_bridge:Curious{scene}-v0", count, **settings)


@pytest.mark.parametrize(("scene", "module"), SOLUTIONS)
def test_a_script_solves_each_module_and_doing_nothing_does_not(scene, module):
    envs = worlds(scene)
    assert play(envs, module, SOLUTIONS[scene, module])[1]["is_success"].mean() >= 0.94
    assert not play(envs, module, scripts.idle)[1]["is_success"].any()


def test_starts_and_goals_lie_where_the_paper_puts_them():
    observation, info = worlds(count=1000).reset(seed=0)
    gripper, a, b = (observation["observation"][:, each] for each in (GRIPPER, A, B))
    for one, other in [(gripper, a), (gripper, b), (a, b)]:
        assert 0.099 < np.linalg.norm((one - other)[:, :2], axis=1).min() < 0.105
    reach, push, pick, stack = info["goals"].transpose(1, 0, 2)
    for points in (a, b, reach, push, pick):
        assert_spans(points[:, :2] - [1.342, 0.749], -0.15, 0.15)
    assert_spans(reach[:, 2] - 0.425, 0, 0.45)
    assert_spans(pick[:, 2] - 0.425, 0, 0.45)
    assert push[:, 2] == pytest.approx(0.425) and stack == pytest.approx(np.add(b, [0, 0, 0.05]))


def test_a_cube_that_is_still_held_is_not_stacked():
    env = gymnasium.make("sim_bridge:CuriousCubes-v0")
    observation, _ = env.reset(seed=0)
    for step in range(50):
        action = scripts.stack(
            step, *(observation[k][None] for k in ("observation", "desired_goal"))
        )
        observation, reward, _, _, info = env.step(action[0])
        goals = observation["achieved_goal"], observation["desired_goal"]
        assert reward == env.unwrapped.compute_reward(*goals, info)
        assert reward == env.unwrapped.compute_reward(*(each[None] for each in goals), [info])
        if step == 35:
            assert np.linalg.norm(goals[0] - goals[1]) < 0.02 and reward == -1
    assert reward == 0
    with pytest.raises(CuriousError, match="needs the step's info"):
        env.unwrapped.compute_reward(*goals, {})


def test_the_goal_of_stack_follows_the_lower_cube():
    history, info = play(
        worlds(), "stack", lambda step, state, _: carry(step, state, [1.3, 0.7, 0.7], B)
    )
    assert np.median(history[-1, :, B][:, 2]) > 0.65
    assert info["goals"][:, 3] == pytest.approx(history[-1, :, B] + [0, 0, 0.05], abs=1e-6)


def test_distractors_drift_out_of_reach_whatever_the_arm_does():
    envs = worlds(distractors=7)
    assert envs.world_spec.names[4:] == [f"distractor_{number}" for number in range(1, 8)]
    (idle, info), (busy, _) = (play(envs, "distractor_7", s) for s in (scripts.idle, scripts.reach))
    paths = idle[..., envs.world_spec.coordinates[4:]]
    assert np.array_equal(paths, busy[..., envs.world_spec.coordinates[4:]])
    starts = [[1.8, 1], [1.8, 0.8], [1.9, 0.9], [1.9, 0.7], *[[1.8, 0.8]] * 3]
    assert np.abs(paths[0, ..., :2] - starts).max() <= 0.02
    assert np.diff(paths, axis=0).std(axis=(0, 1, 2)) == pytest.approx([0.005, 0.005, 0], abs=2e-4)
    assert not info["is_success"].any()
    assert envs.score([0.9, 1, 1, 1, *[0] * 7]) == 0.9


def test_the_shift_starts_at_its_step_and_reaches_observation_and_outcome():
    envs = worlds("Shift", 4, module="push_c", shift_step=1000)
    before, after = (envs.reset(seed=0, options={"trained_steps": n})[0] for n in (999, 1000))
    change = after["observation"] - before["observation"]
    assert change[:, [15, 18]] == pytest.approx(0.05, abs=1e-6)
    assert not np.delete(change, [15, 18], axis=1).any()
    assert np.array_equal(after["achieved_goal"], after["observation"][:, C])
    assert np.array_equal(after["desired_goal"], before["desired_goal"])


def test_pick_has_the_stock_tasks_goals_observation_and_actions():
    envs = worlds("Pick", 1000)
    heights = envs.reset(seed=0)[0]["desired_goal"][:, 2] - 0.425
    assert (heights > 1e-6).mean() == pytest.approx(0.5, abs=0.06)
    assert_spans(heights, 0, 0.45)

    stock, ours = gymnasium.make("FetchPickAndPlace-v4"), worlds("Pick", 1)
    observation, _ = stock.reset(seed=0)
    ours.reset(seed=0)
    ours.physics.reset(np.array([0]), observation["achieved_goal"][None, None])
    for step in range(40):
        action = carry(step, observation["observation"][None], np.array([1.3, 0.7, 0.6]))
        observation = stock.step(action[0])[0]
        state = ours.step(action)[0]["observation"][0]
        assert state == pytest.approx(observation["observation"], abs=0.03)
    assert state[5] > 0.55
