"""Training on other people's goal environments."""

import gymnasium
import numpy as np
import pytest
import yaml

import curious_agent
from curious_agent import CuriousError
from curious_agent.app.setup import new_run
from curious_agent.app.worlds import make_world
from curious_agent.control.learner import Learner
from curious_agent.control.settings import LearnerSettings, ReplaySettings
from curious_agent.runs import storage
from curious_agent.runs.config import AGENTS, merged
from tests.foreign.envs import ID
from tests.processes import SMALL, metrics, policy_bytes
from tests.toys import SPEC, episodes

QUICK = {"learner": {"width": 64, "batch_size": 128}, "evaluation": {"every": 3000}}
SUM = {"sum": {"slice": [2, 3], "tolerance": 0.2, "low": [-1], "high": [1]}}


def settings(base=QUICK, **arguments):
    return merged(base, {"scene": {"arguments": arguments}})


@pytest.mark.parametrize(
    "arguments",
    [
        {"miss": -1, "key": "is_success", "size": 3, "low": -0.01, "high": 0.01},
        {"ends": True, "batches": False},
        {"cliff": 1.1},
    ],
    ids=str,
)
def test_it_really_learns_and_the_policy_drives_the_environment_itself(tmp_path, arguments):
    curious_agent.train(ID, config=settings(**arguments), out=tmp_path, steps=5000)
    policy, env, successes = curious_agent.load_policy(tmp_path), gymnasium.make(ID, **arguments), 0
    for seed in range(30):
        observation, over = env.reset(seed=seed)[0], False
        while not over:
            observation, _, ended, cut, info = env.step(policy.act(observation, "goal"))
            over = ended or cut
        successes += info[env.unwrapped.key]
    assert successes >= 27


def test_a_declared_module_of_another_size_is_learned_too(tmp_path):
    status = curious_agent.train(ID, config=QUICK | {"modules": SUM}, out=tmp_path, steps=5000)
    assert list(status.success) == ["goal", "sum"] and min(status.success.values()) >= 0.9
    observation = gymnasium.make(ID).reset(seed=0)[0]
    policy = curious_agent.load_policy(tmp_path)
    up, down = (policy.act(observation, "sum", [goal]).sum() for goal in (1.0, -1.0))
    assert up > down
    assert list(curious_agent.evaluate(tmp_path, episodes=2, env=ID)) == ["goal"]


@pytest.mark.parametrize("agent", AGENTS)
def test_early_ends_count_as_played_and_resume_exactly(tmp_path, agent):
    config = settings(SMALL | {"modules": SUM}, ends=True, cliff=1.1)
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    for out, steps in [(whole, 500), (parts, 250), (parts, 500)]:
        curious_agent.train(ID, agent=agent, config=config, out=out, steps=steps, resume=True)
    assert policy_bytes(parts) == policy_bytes(whole) and metrics(parts)[-1] == metrics(whole)[-1]
    lengths = storage.load(whole / "checkpoint.safetensors").arrays["learner.replay.lengths"]
    assert lengths.min() < 20
    if len(lengths) < 35:  # Replay has not wrapped around.
        assert lengths.sum() == metrics(whole)[-1]["steps"]


def test_a_lost_episode_keeps_its_last_reward_for_ever():
    learner = Learner(SPEC, LearnerSettings(discount=0.9), ReplaySettings(), seed=0)
    replay, fields = learner.parts["replay"], {"lengths": np.array([2]), "lost": np.array([True])}
    replay.store(episodes(np.ones((1, 6, 4)), **fields), np.zeros((1, 5)))
    zeros = np.zeros(2, int)
    batch = learner._encoded(replay.transitions(zeros, np.arange(2), zeros, np.zeros((2, 2))))
    assert batch.rewards == pytest.approx([-1, -10]) and batch.terminal.tolist() == [False, True]


@pytest.mark.parametrize("batches", [True, False])
def test_replay_is_judged_by_the_environments_own_reward(batches):
    _, blueprint = new_run(settings(batches=batches) | {"world": ID})
    world = make_world(blueprint, 1, 0)
    assert blueprint.description["rewards_at_once"] == batches
    assert 0.15 <= world.spec.tolerances[0] <= 0.15 * 2**0.5
    goals = np.array([[0.149, 0.149], [0.151, 0]])
    assert world.judge(np.zeros((2, 6)), np.zeros(2, int), goals).tolist() == [True, False]


@pytest.mark.parametrize(
    ("steps", "hold", "discount"), [(20, 1, 0.9), (50, 1, 0.95), (300, 3, 0.975), (2500, 10, 0.99)]
)
def test_hold_and_discount_follow_the_episode_length(tmp_path, steps, hold, discount):
    config, _ = new_run({"world": ID, "scene": {"episode_steps": steps}})
    assert (config.scene.hold, config.learner.discount) == (hold, discount)


def test_a_setting_that_is_given_wins_over_the_fitted_one(tmp_path):
    config = merged(settings(SMALL, cliff=1000), {"scene": {"episode_steps": 250, "hold": 7}})
    assert curious_agent.train(ID, config=config, out=tmp_path, steps=1).steps == 8 * 18 * 7
    stored = yaml.safe_load((tmp_path / "config.yaml").read_text())
    assert (stored["scene"]["hold"], stored["learner"]["discount"]) == (7, 0.93)


@pytest.mark.parametrize(
    ("task", "modules"),
    [("FetchReach", {}), ("FetchPush", {"effector": [0, 3]}), ("FetchSlide", {"effector": [0, 3]})],
)
def test_the_survey_finds_a_fetch_tasks_tolerance_and_gripper(task, modules):
    survey = new_run({"world": f"{task}-v4"})[1].description
    assert survey["tolerance"] == pytest.approx(0.05, abs=0.002) and survey["scored"] == 1
    assert {name: each["slice"] for name, each in survey["modules"].items()} == modules


@pytest.mark.parametrize(
    ("world", "config", "message"),
    [
        ("Pendulum-v1", {}, "lacks `observation` in a Dict.*`desired_goal`.*`compute_reward`"),
        ("FetchPusj-v4", {}, "Did you mean: `FetchPush`"),
        ("absent_package:Thing-v0", {}, "No module named 'absent_package'"),
        ("FetchReachDense-v4", {}, "lacks a sparse reward"),
        ("Discrete-v0", {}, "actions must be continuous"),
        ("Unbounded-v0", {}, "lack finite bounds"),
        ("NeedsInfo-v0", {}, r"needs info\['cost'\]"),
        ("Endless-v0", {}, "no time limit; set scene.episode_steps"),
        (ID, settings(key="won"), "lacks `is_success` or `success`"),
        (ID, settings(sise=3), "unexpected keyword argument 'sise'"),
        (ID, {"modules": {"a": {"slice": [2, 4], "tolerance": 1}}}, "has only 3 numbers"),
        (ID, {"modules": {"a": {"slice": [0, 2], "tolerance": 1, "low": [0, 0]}}}, "low and high"),
        (ID, {"scene": {"distractors": 2}}, "only for the arm's scenes"),
        ("hook", {"modules": SUM}, "only for Gymnasium ids"),
    ],
)
def test_an_unfit_environment_is_told_what_it_lacks(tmp_path, world, config, message):
    with pytest.raises(CuriousError, match=message):
        curious_agent.train(world, config=config, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_policy_is_tested_on_a_stock_task_only_if_it_fits(tmp_path, unbroken):
    curious_agent.train("pick", config=SMALL, out=tmp_path, steps=1)
    assert list(curious_agent.evaluate(tmp_path, episodes=2, env="FetchPickAndPlace-v4")) == [
        "pick"
    ]
    with pytest.raises(CuriousError, match=r"has 40 numbers in an observation.* has 25"):
        curious_agent.evaluate(unbroken, episodes=2, env="FetchPickAndPlace-v4")
