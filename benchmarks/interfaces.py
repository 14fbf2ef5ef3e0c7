"""Each way of using the agent, on small and large cases that it was not tuned on."""

import shutil
import sys
from pathlib import Path
from statistics import median

import click
import numpy as np
import onnxruntime

import curious_agent
from benchmarks.inner import best_seconds
from benchmarks.trial import COMMAND, Seeds, Trial, seconds_of, trial
from curious_agent.runs import storage
from curious_agent.runs.folder import CHECKPOINT

OWN_SCENE = Path(__file__).with_name("workbench.yaml")
CASES = (
    "hook --set worlds=1 --steps 6400",
    "hook --set worlds=8 --steps 25600",
    "hook --steps 25600",
    "hook --set worlds=512 --steps 25600",
    "cubes --set scene.distractors=36 --steps 25600",
    f"{OWN_SCENE} --steps 25600",
    "FetchSlide-v4 --steps 4000",
    "PointMaze_Open-v3 --steps 25600",
)
ONCE = "--set evaluation.every=1000000 --set evaluation.episodes=1"


def training(folder: Path, seeds: Seeds) -> None:
    """Start-up is in the rates, and evaluation next to none."""
    for case in CASES:
        for command in ("train", "stack"):
            _say_rate(trial(folder, f"{command} {case} {ONCE}", seeds[0]))
    _say_rate(trial(folder, "explore Acrobot-v1 --steps 25600", seeds[0]))


def _say_rate(run: Trial) -> None:
    click.echo(f"  {run.steps / run.seconds:,.0f} steps/s")


def using(folder: Path, seeds: Seeds) -> None:
    for case in (CASES[2], *CASES[4:7]):
        run = trial(folder, f"train {case} {ONCE}", seeds[0])
        click.echo(f"  {_files(run)}\n  {_acting(run)}")
    code = "import curious_agent as c, sys; c.train(steps=1, out=sys.argv[1], resume=True)"
    starts: dict[str, list[object]] = {
        "the command": [COMMAND, "train", "--steps", 1, "--resume", "--out"],
        "Python": [sys.executable, "-c", code],
    }
    for name, start in starts.items():
        shutil.rmtree(out := folder / "start", ignore_errors=True)
        click.echo(f"one round and its evaluation, from {name}: {seconds_of(*start, out):.1f} s")


def _files(run: Trial) -> str:
    path, copy = run.folder / CHECKPOINT, run.folder / "copy"
    stored = storage.load(path)
    saving = best_seconds(lambda: storage.save(copy, stored))
    resuming = median(
        seconds_of(COMMAND, "train", "--resume", "--out", run.folder) for _ in range(3)
    )
    testing = seconds_of(COMMAND, "eval", run.folder, "--episodes", 20)
    return (
        f"a checkpoint of {path.stat().st_size / 1e6:.0f} MB in {saving:.2f} s,"
        f" resuming {resuming:.1f} s, eval of 20 episodes {testing:.1f} s"
    )


def _acting(run: Trial) -> str:
    seconds_of(COMMAND, "export", run.folder)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    graph = onnxruntime.InferenceSession(run.folder / "policy.onnx", options)
    policy = curious_agent.load_policy(run.folder)
    spec, name = policy.spec, policy.modules[0]

    def microseconds(rows: int) -> str:
        seen = np.ones((rows, spec.observation_size - spec.foreign), np.float32)
        goals, zeros = seen[:, : spec.goal_size], np.zeros(rows, np.int64)
        parts = {"observation": seen[:, : -spec.goal_size], "achieved_goal": goals}
        given, skill = parts if spec.foreign else seen, policy.skill(name, goals)
        inputs = {"observation": seen, "goal": goals, "module": zeros, "stage": zeros}
        calls = {
            "skill": lambda: skill(given),
            "act": lambda: policy.act(given, name, goals),
            "ONNX": lambda: graph.run(None, inputs),
        }
        return ", ".join(f"{k} {1e6 * best_seconds(f, 5, 40):,.0f}" for k, f in calls.items())

    return f"µs for one observation: {microseconds(1)}; for 512: {microseconds(512)}"
