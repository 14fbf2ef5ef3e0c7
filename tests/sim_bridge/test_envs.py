"""The Gymnasium interface."""

import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from curious_agent import CuriousError
from tests.sim_bridge import scripts

ID = "sim_bridge:CuriousHook-v0"


def flail(step, observation, goal):
    return np.random.default_rng(step).uniform(-1, 1, (len(observation), 4)) - [0, 0, 0.5, 0]


@pytest.mark.filterwarnings("ignore:.*infinity")
@pytest.mark.parametrize("scene", ["Hook", "Cubes", "Pick", "Shift"])
def test_it_passes_the_checker(scene):
    check_env(gymnasium.make(f"sim_bridge:Curious{scene}-v0", distractors=2).unwrapped)


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
@pytest.mark.parametrize("limit", [None, 7, 150])
def test_only_the_time_limit_ends_an_episode(make, limit):
    env = make(ID, render_mode=None, **({"max_episode_steps": limit} if limit else {}))
    env.reset(seed=0)
    ends = [env.step(np.zeros(env.action_space.shape))[2:4] for _ in range(limit or 50)]
    terminated, truncated = np.array(ends).reshape(-1, 2).T
    assert not terminated.any()
    assert np.flatnonzero(truncated).tolist() == [(limit or 50) - 1]


def test_reward_and_success_judge_the_chosen_goal():
    env = gymnasium.make(ID, module="reach")
    observation, _ = env.reset(seed=1)
    rewards = []
    for step in range(15):
        action = scripts.reach(step, observation["observation"][None], observation["desired_goal"])
        observation, reward, _, _, info = env.step(action[0])
        goals = observation["achieved_goal"], observation["desired_goal"]
        assert reward == env.unwrapped.compute_reward(*goals, info) == float(info["is_success"]) - 1
        rewards.append(reward)
    assert rewards[0] == -1 and rewards[-1] == 0


def test_a_seed_gives_the_same_episode_whatever_ran_before():
    fresh, used = gymnasium.make_vec(ID, 8), gymnasium.make_vec(ID, 8, threads=2)
    scripts.play(used, "hook", scripts.hook, seed=5)
    first, second = (scripts.play(envs, "box", flail, seed=3)[0] for envs in (fresh, used))
    assert np.array_equal(first, second)
    assert not np.array_equal(first, scripts.play(used, "box", flail, seed=4)[0])


def test_a_single_world_is_a_batch_of_one():
    history, _ = scripts.play(gymnasium.make_vec(ID, 1), "box", flail, seed=3)
    env = gymnasium.make(ID)
    env.reset(seed=3)
    for step, expected in enumerate(history[1:, 0]):
        action = flail(step, history[0], None)[0]
        assert np.array_equal(env.step(action)[0]["observation"], expected)


def test_a_batch_restarts_on_the_step_after_the_last():
    envs = gymnasium.make_vec(ID, 2, max_episode_steps=2)
    _, first = envs.reset(seed=0)
    steps = [envs.step(np.ones((2, 4))) for _ in range(5)]
    assert [step[3][0] for step in steps] == [False, True, False, False, True]
    assert np.array_equal(steps[1][4]["goals"], first["goals"])
    assert not np.array_equal(steps[2][4]["goals"], first["goals"])
    assert steps[2][0]["observation"][0, :3] == pytest.approx([1.342, 0.749, 0.535], abs=1e-3)


@pytest.mark.parametrize("speed", [np.nan, 1e4, 1e15])
def test_a_diverged_world_is_reset_and_counted(speed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # MuJoCo logs its warnings to the working directory.
    envs = gymnasium.make_vec(ID, 3)
    envs.reset(seed=0)
    envs.physics.batch.qvel[1, -6:] = speed
    observation, _, _, truncated, info = envs.step(np.zeros((3, 4)))
    assert info["diverged"].tolist() == truncated.tolist() == [False, True, False]
    assert np.abs(observation["observation"]).max() < 3
    for _ in range(3):
        assert not envs.step(np.zeros((3, 4)))[4]["diverged"].any()
    assert envs.divergences == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"module": "bocks"}, "did you mean 'box'"), ({"substep": 0.003}, "must divide 0.04")],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(CuriousError, match=message):
        gymnasium.make(ID, **settings)


@pytest.mark.parametrize("action", [[0, 0, np.nan, 0], [0, 0, 0]])
def test_bad_actions_are_refused(action):
    env = gymnasium.make(ID).unwrapped
    env.reset()
    with pytest.raises(CuriousError, match="4 finite numbers"):
        env.step(action)


STOCK = "import gymnasium, {}; e = gymnasium.make('{}'); e.reset(); e.step(e.action_space.sample())"


@pytest.mark.parametrize("task", ["Reach", "Push", "Slide", "PickAndPlace"])
def test_the_stock_fetch_tasks_work_after_our_import(task):
    subprocess.run(
        [sys.executable, "-c", STOCK.format("sim_bridge", f"Fetch{task}-v4")], check=True
    )


def test_upstream_still_needs_our_mend():
    """When this fails, delete `mend_joint_type_checks`."""
    code = STOCK.format("gymnasium_robotics", "FetchPickAndPlace-v4")
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "AssertionError" in result.stderr and "mujoco_utils" in result.stderr
