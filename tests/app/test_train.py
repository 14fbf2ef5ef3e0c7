"""The Python API."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
import yaml

import curious_agent
from curious_agent import CuriousError
from curious_agent.runs import storage
from curious_agent.runs.world import World
from tests.processes import SMALL, metrics, policy_bytes


def test_one_seed_gives_one_result_and_another_gives_another(tmp_path, unbroken):
    for seed in (0, 1):
        curious_agent.train("hook", config=SMALL, out=tmp_path / str(seed), steps=6000, seed=seed)
    assert policy_bytes(tmp_path / "0") == policy_bytes(unbroken) != policy_bytes(tmp_path / "1")
    assert metrics(tmp_path / "0") == metrics(unbroken)


def test_it_really_learns_to_reach(tmp_path):
    status = curious_agent.train("hook", out=tmp_path, steps=16_000)
    assert status.ending == "steps" and status.progress.competence[0] > 0.5
    assert curious_agent.evaluate(tmp_path, episodes=50)["reach"] >= 0.9


@pytest.mark.slow
def test_it_really_learns_the_hook_scene_and_not_the_substep(tmp_path):
    status = curious_agent.train("hook", out=tmp_path, seed=7, target=0.9, steps=600_000)
    assert status.ending == "target"
    assert status.metrics["episodes"] == 200 and min(status.success.values()) >= 0.9
    assert status.metrics["plan"]["box"] == ["reach", "hook", "box"]
    coarse, fine = (
        curious_agent.evaluate(tmp_path, episodes=1000, substep=substep)
        for substep in (None, 0.002)
    )
    assert min(coarse.values()) >= 0.85
    assert fine == pytest.approx(coarse, abs=0.05)


def test_the_run_folder(unbroken):
    config = yaml.safe_load((unbroken / "config.yaml").read_text())
    assert config["format"] == 1 and config["learner"]["width"] == 32
    assert torch.__version__.startswith(config["versions"]["torch"])
    rows = [json.loads(line) for line in (unbroken / "metrics.jsonl").read_text().splitlines()]
    assert [row["steps"] for row in rows] == [1000, 2000, 3000, 4000, 5000, 6000]
    assert all(np.diff([0] + [row["seconds"] for row in rows]) > 0)
    assert list(rows[-1]["success"]) == ["reach", "hook", "box"]
    assert all(plan[-1] == module for module, plan in rows[-1]["plan"].items())


def test_a_finished_run_can_be_taken_further(tmp_path, unbroken):
    first = curious_agent.train(config=SMALL, out=tmp_path, steps=2500)
    assert first.steps == metrics(tmp_path)[-1]["steps"] == 2600  # Whole rounds.
    assert curious_agent.train(out=tmp_path, resume=True).steps == 2600
    assert curious_agent.train(out=tmp_path, resume=True, steps=6000).seconds > first.seconds
    assert policy_bytes(tmp_path) == policy_bytes(unbroken)
    assert [row["steps"] for row in metrics(tmp_path)] == [1000, 2000, 2600, 3000, 4000, 5000, 6000]


def test_a_time_limit_ends_a_run_with_a_line_of_metrics(tmp_path):
    status = curious_agent.train(config=SMALL, out=tmp_path, seconds=0.001)
    assert status.ending == "seconds" and len(metrics(tmp_path)) == 1


def test_a_target_counts_only_once_it_is_confirmed_on_every_module(tmp_path, monkeypatch):
    scores, asked = iter([0.5, 1.0, 0.89, 1.0, 0.9]), []

    def success_rates(policy, world, episodes, purpose):
        asked.append(episodes)
        return {"reach": 1.0, "hook": next(scores), "box": 1.0}

    monkeypatch.setattr("curious_agent.runs.run.success_rates", success_rates)
    status = curious_agent.train(config=SMALL, out=tmp_path, target=0.9)
    assert (status.ending, status.steps, asked) == ("target", 3000, [2, 2, 200, 2, 200])
    assert curious_agent.train(out=tmp_path, resume=True).ending == "target"


def test_evaluating_changes_nothing_that_is_learned(tmp_path, unbroken):
    config = SMALL | {"evaluation": {"every": 100_000, "episodes": 1}}
    curious_agent.train(config=config, out=tmp_path, steps=6000)
    assert policy_bytes(tmp_path) == policy_bytes(unbroken)


@pytest.mark.parametrize("blown", [[1], list(range(8))])
def test_diverged_episodes_are_counted_and_never_reach_replay(tmp_path, monkeypatch, blown):
    step = World.step

    def blow_up_in_the_first_round(world, actions):
        if (world.count, world.states.round, world.states.step) == (8, 0, 20):
            world.envs.physics.batch.qvel[blown] = 1e4
        return step(world, actions)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(World, "step", blow_up_in_the_first_round)
    status = curious_agent.train(config=SMALL, steps=400)
    replayed = storage.load(status.folder / "checkpoint.safetensors").arrays
    assert status.metrics["diverged"] == len(blown)
    assert len(replayed["learner.replay.observations"]) == 16 - len(blown)
    assert np.abs(np.diff(replayed["learner.replay.observations"][..., :3], axis=1)).max() < 0.06


def test_nothing_is_overwritten(tmp_path, unbroken):
    out = shutil.copytree(unbroken, tmp_path / "run")
    with pytest.raises(CuriousError, match="already holds a run"):
        curious_agent.train(out=out)
    (out / "checkpoint.safetensors").write_bytes(b"junk")
    with pytest.raises(CuriousError, match=r"checkpoint\.safetensors is damaged"):
        curious_agent.train(out=out, resume=True)
    (out / "checkpoint.safetensors").unlink()
    with pytest.raises(CuriousError, match="no checkpoint to resume"):
        curious_agent.train(out=out, resume=True)
    assert policy_bytes(out) == policy_bytes(unbroken) and metrics(out) == metrics(unbroken)


def test_runs_started_together_get_a_folder_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len({curious_agent.train(config=SMALL, steps=1).folder for _ in range(3)}) == 3


def test_training_leaves_the_callers_torch_settings_alone(tmp_path):
    torch.set_num_threads(2)
    curious_agent.train(config=SMALL, out=tmp_path, steps=1)
    assert torch.get_num_threads() == 2


def test_a_policy_loads_and_acts_with_no_simulator_and_no_torch(tmp_path, unbroken):
    file = shutil.copy(unbroken / "policy.safetensors", tmp_path)
    code = f"""
import sys, curious_agent
policy = curious_agent.load_policy({file!r})
assert not {{"torch", "mujoco", "gymnasium"}} & set(sys.modules)
print(policy.act([0.5] * 40, "box", [1.5, 0.8, 0.4]).tolist())
"""
    action = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert (
        action
        == curious_agent.load_policy(unbroken).act([0.5] * 40, "box", [1.5, 0.8, 0.4]).tolist()
    )
