import json
import sys

import numpy as np
import pytest
import torch

import curious_agent
from curious_agent import CuriousError
from curious_agent.app.reproduce.surprise import GAMES, interval
from curious_agent.runs import storage
from tests.processes import COMMAND, SMALL, finish, metrics, press_ctrl_c, run, started, wait_until

COUNTER, LAMP = (f"tests.curiosity.envs:{name}-v0" for name in ("Counter", "Lamp"))
TINY = {"worlds": 2, "ppo": {"steps": 14, "epochs": 1}, "metrics_every": 28}
"""A round is two whole pairs of the counter's episodes."""
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


def weights(folder):
    return storage.load(folder / "policy.safetensors").arrays["weights.parameters"]


@pytest.mark.parametrize("reward", ["bayesian", "divergence", "icm"])
def test_the_score_is_logged_and_reaches_a_purely_curious_agent_in_no_way(tmp_path, reward):
    def explored(pay, game_weight=None):
        config = TINY | {"arguments": {"pay": pay}, "game_weight": game_weight}
        out = tmp_path / f"{pay}-{game_weight}"
        status = curious_agent.explore(COUNTER, reward=reward, config=config, out=out, steps=84)
        return weights(out), status.metrics["score"]

    (paid, score), (fined, fine) = explored(1), explored(-100)
    assert (paid == fined).all() and fine == pytest.approx(-100 * score) and score > 0
    assert (explored(1, game_weight=1)[0] != paid).any()


def test_a_resumed_run_has_lost_nothing(tmp_path):
    curious_agent.explore(COUNTER, config=TINY, out=tmp_path, steps=56)
    before = storage.load(tmp_path / "checkpoint.safetensors")
    curious_agent.explore(out=tmp_path, resume=True, device="cpu")
    header, arrays = storage.load(tmp_path / "checkpoint.safetensors")
    assert arrays.keys() == before.arrays.keys() and header["recent"] == before.header["recent"]
    assert all((arrays[name] == before.arrays[name]).all() for name in arrays)
    curious_agent.explore(out=tmp_path, resume=True, steps=84)
    assert [(row["steps"], row["episodes"]) for row in metrics(tmp_path)] == [
        (28, 8),
        (56, 16),
        (84, 24),
    ]


def test_the_command_stops_on_ctrl_c_resumes_and_is_evaluated(tmp_path):
    flags = ["--reward", "icm", "--game-weight", 0.5, "--set", "metrics_every=1000"]
    with started(COMMAND, "explore", "CartPole-v1", *flags, "--out", tmp_path) as process:
        wait_until(lambda: metrics(tmp_path), process)
        press_ctrl_c(process)
        status, output = finish(process)
    assert status == 130 and f"curious-agent explore --out {tmp_path} --resume" in output
    steps = metrics(tmp_path)[-1]["steps"] + 1024
    result = run("explore", "--out", tmp_path, "--resume", "--steps", steps)
    assert f"Reached the step limit after {steps:,} steps" in result.stdout
    tested = json.loads(run("eval", tmp_path, "--episodes", 3, "--json").stdout)
    assert tested["episodes"] == 3 and tested["score"] >= 8
    again = tmp_path / "again"
    curious_agent.explore(config=tmp_path / "config.yaml", out=again, steps=1024)
    assert metrics(again) == metrics(tmp_path)[:1]


@pytest.mark.parametrize("name", GAMES)
def test_each_game_is_played(tmp_path, name):
    config = TINY | {"episode_steps": 10, "sticky_actions": 0}
    status = curious_agent.explore(f"ALE/{name}-v5", config=config, out=tmp_path, steps=28)
    assert status.metrics["episodes"] >= 2 and np.isfinite(status.metrics["score"])


@pytest.mark.parametrize(
    "world", ["FrozenLake-v1", "Blackjack-v1", "minigrid:MiniGrid-Empty-5x5-v0"]
)
def test_other_observations_are_flattened(tmp_path, world):
    config = TINY | {"episode_steps": 7}
    assert (
        curious_agent.explore(world, config=config, out=tmp_path, steps=1).metrics["episodes"] >= 4
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "name a Gymnasium id"),
        ({"world": "CartPoll-v1"}, "Did you mean: `CartPole`"),
        ({"world": "ALE/Breakin-v5"}, "cannot make 'ALE/Breakin-v5'"),
        ({"world": COUNTER, "reward": "bayes"}, "reward: input should be 'bayesian'"),
        ({"world": COUNTER, "config": {"curiosity_weight": 0}}, "no reward at all"),
        ({"world": COUNTER, "config": {"ppo": {"epoch": 1}}}, "did you mean 'epochs'"),
        ({"world": LAMP, "config": {"worlds": 1024, "ppo": {"steps": 9999}}}, "29 GB"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_folder(tmp_path, arguments, words):
    with pytest.raises(CuriousError, match=words):
        curious_agent.explore(**arguments, out=tmp_path / "run")
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_gets_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ale_py", None)
    with pytest.raises(CuriousError, match=r"pip install 'curious-agent\[atari\]'"):
        curious_agent.explore("ALE/Breakout-v5", out=tmp_path)


def test_a_reward_that_is_not_finite_ends_the_run(tmp_path):
    with pytest.raises(CuriousError, match="not finite"):
        curious_agent.explore(COUNTER, config={"arguments": {"pay": "nan"}}, out=tmp_path)


def test_each_command_leaves_the_others_runs_alone(tmp_path, unbroken):
    curious_agent.explore(COUNTER, config=TINY, out=tmp_path, steps=1)
    for mistake, words in [
        (lambda: curious_agent.train(out=tmp_path, resume=True), "from `curious-agent explore`"),
        (lambda: curious_agent.load_policy(tmp_path), "from `curious-agent explore`"),
        (lambda: curious_agent.explore(out=unbroken, resume=True), "from `curious-agent train`"),
        (lambda: curious_agent.explore(COUNTER, out=tmp_path), "already holds a run"),
        (lambda: curious_agent.explore(out=tmp_path, resume=True, reward="icm"), "cannot resume"),
    ]:
        with pytest.raises(CuriousError, match=words):
            mistake()


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a CUDA device")
@pytest.mark.parametrize(("command", "world"), [("train", "hook"), ("explore", COUNTER)])
def test_cuda_is_refused_where_there_is_none(tmp_path, command, world):
    with pytest.raises(CuriousError, match="finds none; use cpu"):
        getattr(curious_agent, command)(world, device="cuda", out=tmp_path / "run")
    assert not list(tmp_path.iterdir())


@needs_cuda
@pytest.mark.parametrize(
    ("command", "config"),
    [("train", SMALL | {"agent": agent}) for agent in ("default", "sac", "hiro", "her")]
    + [("explore", TINY | {"world": LAMP, "reward": r}) for r in ("bayesian", "divergence", "icm")]
    + [("explore", TINY | {"world": "Pendulum-v1"})],
)
def test_a_run_moves_between_devices(tmp_path, command, config):
    for steps, device in ((200, "cuda"), (400, "cpu"), (600, "cuda")):
        torch.cuda.reset_peak_memory_stats()
        held, options = torch.cuda.memory_allocated(), {"steps": steps, "device": device}
        status = getattr(curious_agent, command)(
            config=config, out=tmp_path, resume=True, **options
        )
        assert status.steps >= steps
        assert (torch.cuda.max_memory_allocated() > held) == (device == "cuda")
    assert np.isfinite(list(curious_agent.evaluate(tmp_path, episodes=2).values())).all()


def test_an_interval_by_hand():
    assert interval([10, 20, 30]) == "20.0 ± 24.8"  # t is 4.303, and the standard error 5.774.


@pytest.mark.slow
def test_the_studies_write_their_tables_and_figures(tmp_path):
    (config := tmp_path / "tiny.yaml").write_text(
        json.dumps(TINY | {"ppo": {"steps": 200}, "worlds": 1})
    )
    flags = ["--out", tmp_path, "--config", config, "--steps", 200, "--jobs", 1]
    for only, seeds, figure, rows in (("maze-tv", 2, "maze", 4), ("atari-Break", 1, "atari", 4)):
        result = run("reproduce", "surprise", *flags, "--only", only, "--seeds", seeds)
        assert (result.returncode, result.stderr) == (0, "")
        assert (tmp_path / "results.md").read_text().count("\n| `") == rows
        assert (tmp_path / f"{figure}.png").stat().st_size > 10_000
