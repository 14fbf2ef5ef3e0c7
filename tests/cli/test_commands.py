import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner

import curious_agent
from curious_agent.cli.main import main
from tests.processes import COMMAND, run, small_config, started


@pytest.mark.parametrize(
    "module", ["curious_agent.cli.main", "sim_bridge.arm", "curious_agent.runs.briefing"]
)
def test_help_and_the_simulator_do_without_torch(module):
    code = f"import sys, {module}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_without_a_terminal_training_prints_plain_lines_and_then_the_skills(tmp_path):
    out = tmp_path / "[red]my run"
    result = run(
        "train", "hook", "--config", small_config(tmp_path), "--out", out, "--steps", "2e3"
    )
    assert (result.returncode, result.stderr) == (0, "")
    lines = result.stdout.splitlines()
    assert [line.split()[0] for line in lines if "steps/s" in line] == ["1,000", "2,000"]
    assert all(word in lines[1] for word in ("box:", "competence", "progress", "odds"))
    assert "plan: reach" in result.stdout and "\x1b" not in result.stdout
    assert lines[-1] == f"Test it with: curious-agent eval '{out}'"


def test_on_a_terminal_training_shows_a_live_table(tmp_path):
    screen, terminal = pty.openpty()
    train = ["train", "--config", small_config(tmp_path), "--out", tmp_path, "--steps", 600]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "80"}
    shown = b""
    with started(COMMAND, *train, stdout=terminal, env=environment), suppress(OSError):
        os.close(terminal)
        while chunk := os.read(screen, 4096):  # Linux ends it with an error.
            shown += chunk
    os.close(screen)
    assert shown.count(b"competence") >= 3 and b"steps/s" in shown
    assert b"\x1b[1A" in shown  # It moves up to draw over itself.
    assert b"Skills" in shown


def test_eval_prints_json_that_agrees_with_the_api(unbroken):
    result = run("eval", unbroken, "--episodes", 25, "--seed", 3, "--json")
    success = curious_agent.evaluate(unbroken, episodes=25, seed=3)
    assert json.loads(result.stdout) == {"success": success, "episodes": 25}
    assert list(success) == ["reach", "hook", "box"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train hoock", "unknown scene 'hoock'; did you mean 'hook'?"),
        ("train hook --agent orakel", "did you mean 'oracle'?"),
        ("train hook --set learner.widht=3", "did you mean 'width'?"),
        ("train hook --set width", "expected KEY=VALUE"),
        ("train hook --set scene.substep=0.003", "substep must divide"),
        ("train hook --target 90", "stop.target: input should be less than or equal to 1"),
        ("train hook --steps -1", "stop.steps: input should be greater"),
        ("train hook --config absent.yaml", "cannot read absent.yaml: No such file"),
        ("train hook --resume", "name its folder"),
        ("train hook --out /dev/null/run", "cannot write /dev/null/run"),
        ("stack hook --namespace my-robot", "is no ROS namespace"),
        ("stack hook --set learner.widht=3", "did you mean 'width'?"),
        ("eval absent", "no trained policy: absent does not exist"),
        ("eval absent --episodes 0", "episodes must be at least 1"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing_behind(
    tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, arguments.split())
    assert result.exit_code == 1 and message in result.stderr and result.stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())
