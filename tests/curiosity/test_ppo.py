from dataclasses import replace

import numpy as np
import pytest
import torch

import curious_agent
from curious_agent.app.games import game
from curious_agent.curiosity.play import Play
from curious_agent.curiosity.ppo import advantages, clipped_gain
from curious_agent.curiosity.rewards import Rewards
from curious_agent.runs.exploration import make_agent
from curious_agent.runs.explore_config import resolve_exploring

COUNTER = "tests.curiosity.envs:Counter-v0"


def played(world=COUNTER, steps=9, worlds=1, **settings):
    config, rng = resolve_exploring({"world": world, **settings}), np.random.default_rng(0)
    with game(config, worlds) as envs:
        agent = make_agent(config, envs, "cpu")
        return agent, Play(envs, rng).round(agent.player, steps, rng)


def test_advantages_by_hand():
    errors, ended = np.array([[1.0], [2], [4], [8]]), np.array([[0], [1], [0], [0]], bool)
    assert advantages(errors, ended, 0.5).ravel().tolist() == [2, 2, 8, 8]


def test_the_clipped_gain_by_hand():
    ratios, gains = torch.tensor([1.5, 0.5, 1.5, 0.5]), torch.tensor([1.0, 1, -1, -1])
    assert clipped_gain(ratios, gains, 0.2).item() == pytest.approx((1.2 + 0.5 - 1.5 - 0.8) / 4)


def test_the_bonus_gets_the_true_transitions_and_none_spans_a_reset():
    _, rollout = played()
    given = []
    Rewards(lambda *batch: given.extend(batch) or np.zeros((9, 1)), (1, 0), 0.9, 1)(rollout)
    before, actions, after = (each[:, 0] for each in given)
    assert before[:, 0].tolist() == after[:, 0].tolist() == [0, 0, 0, 0, 1, 1, 1, 2, 2]
    assert before[:, 1].tolist() == [0, 1, 2, 3, 0, 1, 2, 0, 1]
    assert (after[:, 1] == before[:, 1] + 1).all() and (after[:, 2] == actions).all()
    assert set(actions) == {5, 6}
    scores = [episode.measures["score"] for episode in rollout.episodes]
    assert scores == [(actions[:4] == 6).sum(), (actions[4:7] == 6).sum()]


def test_the_same_holds_on_atari():
    _, rollout = played("ALE/Breakout-v5", steps=40, worlds=2, episode_steps=25)
    assert rollout.ended.any() and not rollout.terminated.any()
    assert (rollout.after[:, :, :3] == rollout.before[:, :, 1:]).all()
    assert (rollout.after != rollout.before).any()


def test_a_time_limit_bootstraps_and_a_termination_does_not():
    agent, rollout = played(ppo={"discount": 0.5, "trace": 0})
    with torch.no_grad():
        futures = agent.player(torch.tensor(rollout.after[:, 0]))[1].numpy()
    assert rollout.ended[3] and not rollout.terminated[3] and rollout.terminated[6]
    assert np.abs(futures).min() > 0.01
    futures[6] = 0
    assert agent.targets(rollout, np.ones((9, 1)))[1][:, 0] == pytest.approx(
        1 + futures / 2, abs=1e-5
    )


def test_the_two_rewards_are_scaled_and_mixed_by_hand():
    rollout = replace(played(steps=2)[1], game_rewards=np.array([[10.0], [15]]))
    rewards = Rewards(lambda *_: np.array([[1], [-1]]), (2, 3), 0.6, 1)(rollout)
    deviation = (21 - 10) / 2  # Of the discounted sums.
    assert rewards[:, 0] == pytest.approx([1.6 + 30 / deviation, -1.6 + 45 / deviation])


@pytest.mark.parametrize(
    ("world", "target", "steps"),
    [
        ("CartPole-v1", 300, 40_000),
        ("Pendulum-v1", -400, 60_000),
        ("tests.curiosity.envs:Lamp-v0", 9, 20_000),
    ],
)
def test_it_really_learns(tmp_path, world, target, steps):
    run = curious_agent.explore(world, reward="extrinsic", out=tmp_path, target=target, steps=steps)
    assert run.ending == "target"
    assert curious_agent.evaluate(tmp_path)["score"] > target - 0.2 * abs(target)
