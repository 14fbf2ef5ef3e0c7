import json
import subprocess
import sys

import gymnasium
import numpy as np
import onnxruntime
import pytest

import curious_agent
from curious_agent.app.export import export
from curious_agent.app.show.performance import DEMO
from curious_agent.runs import storage
from tests.processes import ROOT, SMALL, run


def test_the_export_drives_the_scene_without_torch_at_the_same_success(tmp_path):
    assert run("export", DEMO, "--out", tmp_path / "hook.onnx").returncode == 0
    code = "import runpy, sys; sys.modules['torch'] = None; runpy.run_path(sys.argv.pop(1))"
    script = [ROOT / "examples/run_onnx.py", tmp_path / "hook.onnx"]
    lines = subprocess.check_output([sys.executable, "-c", code, *script], text=True).splitlines()
    assert [line.split()[0] for line in lines] == ["reach", "hook", "box"]
    envs = gymnasium.make_vec("sim_bridge:CuriousHook-v0", 100, module="box")
    seen, skill = envs.reset(seed=0)[0], curious_agent.load_policy(DEMO).skill("box")
    for _ in range(50):
        seen, *_, info = envs.step(skill(seen))
    rates = [float(line.split()[1]) for line in lines]
    assert min(rates) >= 0.9 and rates[2] == pytest.approx(info["is_success"].mean(), abs=0.04)


@pytest.mark.parametrize(
    ("world", "agent"), [("arena", "oracle"), ("arena", "sac"), ("cubes", "default")]
)
def test_actions_and_plans_are_those_of_the_policy(tmp_path, world, agent):
    config = SMALL | {"scene": {"episode_steps": 20}}
    curious_agent.train(world, agent=agent, config=config, out=tmp_path, steps=1)
    stored, rng = storage.load(tmp_path / "policy.safetensors"), np.random.default_rng(0)
    stored.arrays["scales.deviation"] += 0.5
    stored.arrays["scales.offsets"][:] = 0.3
    storage.save(tmp_path / "policy.safetensors", stored)
    session = onnxruntime.InferenceSession(export(tmp_path))
    policy, count = curious_agent.load_policy(tmp_path), 200
    spec, stage = policy.spec, np.zeros(count, np.int64)
    modules = rng.integers(len(spec.modules), size=count)
    act = policy.pursuit(modules)
    for _ in range(4):
        seen = rng.normal(0, spec.tolerances[0], (count, spec.observation_size)).astype("f")
        goals = rng.normal(0, spec.tolerances[0], (count, *spec.coordinates.shape)).astype("f")
        inputs = {"observation": seen, "goal": goals[np.arange(count), modules]}
        action, stage = session.run(None, inputs | {"module": modules, "stage": stage})
        assert action == pytest.approx(act(seen, goals), abs=1e-5)
    assert set(stage) == ({0, 1, 2} if agent == "oracle" else {0})
    description = json.loads((tmp_path / "policy.onnx.json").read_text())
    assert len(description["observation"]) == spec.observation_size
    if agent == "oracle":
        assert description["modules"][2]["plan"] == ["move", "tool", "heavy"]


def test_a_gymnasium_id_keeps_its_own_observation(tmp_path):
    config = SMALL | {"worlds": 1, "scene": {"episode_steps": 10}}
    curious_agent.train("PointMaze_UMaze-v3", config=config, out=tmp_path, steps=1)
    seen, zero = gymnasium.make("PointMaze_UMaze-v3").reset(seed=0)[0], np.zeros(1, np.int64)
    inputs = {"observation": np.hstack([seen["observation"], seen["achieved_goal"]])}
    inputs = {k: v[None].astype("f") for k, v in (inputs | {"goal": seen["desired_goal"]}).items()}
    session = onnxruntime.InferenceSession(export(tmp_path))
    (action,), _ = session.run(None, inputs | {"module": zero, "stage": zero})
    policy = curious_agent.load_policy(tmp_path)
    assert action == pytest.approx(policy.act(seen, policy.modules[0]), abs=1e-5)
