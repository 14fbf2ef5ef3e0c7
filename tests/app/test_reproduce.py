import re

import matplotlib.image
import numpy as np
import pytest
from matplotlib.figure import Figure

from curious_agent.app import plots
from curious_agent.app.milestones import steps_to, steps_to_recover
from tests.processes import (
    COMMAND,
    finish,
    metrics,
    policy_bytes,
    press_ctrl_c,
    run,
    small_config,
    started,
    wait_until,
)

FIGURES = ("success-arena", "success-hook", "practice", "graph", "sub-goals")


@pytest.mark.slow
def test_a_stopped_comparison_goes_on_and_writes_its_figures(tmp_path):
    quick = {"scene": {"episode_steps": 20, "hold": 1}, "surprise": {"updates": 2}}
    config, out = small_config(tmp_path, **quick), tmp_path / "out"
    command = ["reproduce", "cwyc", "--out", out, "--seeds", 1, "--config", config, "--steps", 400]
    with started(COMMAND, *command, "--jobs", 2) as first:
        wait_until(lambda: metrics(out / "arena/ddpg-her/seed-0"), first)
        workers = first.children()
        press_ctrl_c(first)
        status, output = finish(first)
    assert status == 130 and "Traceback" not in output and not (out / "results.md").exists()
    wait_until(lambda: all(not w.is_running() or w.status() == "zombie" for w in workers))

    result = run(*command)
    assert (result.returncode, result.stderr) == (0, "")
    table = (out / "results.md").read_text()
    assert table.count("after 400 steps") == 2 and len(re.findall(r"^\| `", table, re.M)) == 16
    for name in FIGURES:
        assert matplotlib.image.imread(out / f"{name}.png").std() > 0.05

    alone = tmp_path / "alone"
    run("train", "arena", "--agent", "ddpg-her", "--out", alone, *command[-4:])
    assert policy_bytes(out / "arena/ddpg-her/seed-0") == policy_bytes(alone)


def test_the_comparison_of_curious_leaves_the_distractors_out_of_its_table(tmp_path):
    config = small_config(tmp_path, scene={"episode_steps": 4}, surprise={"updates": 2})
    flags = ["--out", tmp_path, "--seeds", 1, "--config", config, "--steps", 32, "--jobs", 2]
    result = run("reproduce", "curious", *flags)
    assert (result.returncode, result.stderr) == (0, "")
    table = (tmp_path / "results.md").read_text()
    assert len(re.findall(r"^\| `", table, re.M)) == 14 and "distractor" not in table
    assert len(metrics(tmp_path / "cubes-7/curious/seed-0")[-1]["success"]) == 11
    for name in ("success-cubes-4", "success-shift", "selection"):
        assert matplotlib.image.imread(tmp_path / f"{name}.png").std() > 0.05


def test_milestones_by_hand():
    rates = [0.1, 0.8, 0.9, 1, 0.6, 0.85, 0.86]
    rows = [
        {"steps": 10 * (i + 1), "success": {"a": rate, "distractor_1": 0}}
        for i, rate in enumerate(rates)
    ]
    assert [steps_to(level, rows) for level in (0.9, 1.1)] == [30, np.inf]
    assert steps_to_recover(45, rows) == 25  # To 0.95 * 0.9 = 0.855.
    assert steps_to_recover(45, rows[:-1]) == steps_to_recover(5, rows) == np.inf


@pytest.mark.parametrize(
    ("setting", "error"), [("learner.widht=3", "did you mean 'width'"), ("seed=3", "the seed of")]
)
def test_a_bad_setting_stops_the_comparison_before_it_starts(tmp_path, setting, error):
    result = run("reproduce", "cwyc", "--out", tmp_path / "out", "--set", setting)
    assert result.returncode == 1 and error in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_curve_is_the_median_at_the_steps_that_all_seeds_share():
    seeds = [
        [{"steps": steps, "rate": rate} for steps, rate in rows]
        for rows in ([(1, 0), (2, 0.9), (3, 1)], [(1, 0.2), (3, 0.5)], [(1, 0.7), (3, 0.6)])
    ]
    plots.curve(axes := Figure().subplots(), seeds, lambda row: row["rate"], "label")
    assert axes.lines[0].get_xydata() == pytest.approx(np.array([[1, 0.2], [3, 0.6]]))
    plots.curve(axes, [seeds[0][:2]], lambda row: row["rate"], "a shorter one")
    assert axes.get_xlim() == (0, 3)


def test_practice_is_shown_per_interval_and_the_graph_per_seed():
    def row(steps, a, b, plan):
        return {"steps": steps, "practised": {"a": a, "b": b}, "plan": {"a": ["a"], "b": plan}}

    seeds = [[row(1, 3, 1, ["b"]), row(2, 4, 5, plan)] for plan in (["b"], ["a", "b"], ["a", "b"])]
    left, right = Figure().subplots(1, 2)
    plots.practice(left, seeds)
    assert left.patches[0].get_data().values == pytest.approx([0.75, 0.2])
    plots.graph(right, seeds)
    assert right.images[0].get_array().tolist() == [[3, 0, 0], [1, 2, 0]]
