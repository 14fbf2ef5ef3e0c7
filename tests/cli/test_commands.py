import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import click
import pytest
from click.testing import CliRunner

import curious_agent
from curious_agent.app.show.performance import DEMO
from curious_agent.cli.main import main
from tests.processes import COMMAND, ROOT, run, small_config, started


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
        ("train hook --init absent", "no trained run: absent/checkpoint.safetensors"),
        ("stack hook --mode join", "leave world out"),
        ("demo --video demo.avi", "must end in .gif or .mp4"),
        ("play absent --video a.gif", "no trained policy"),
        ("report absent", "there is no run in absent"),
        ("export absent", "no trained policy"),
        ("sweep absent.yaml", "cannot read absent.yaml"),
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


@pytest.mark.parametrize("name", main.commands)
def test_each_commands_help_has_an_example_that_it_would_take(name):
    command, context = main.commands[name], click.Context(main)
    examples = CliRunner().invoke(main, [name, "--help"]).stdout.partition("For example:")[2]
    lines = [line.partition(">>")[0].split() for line in examples.strip().splitlines()]
    assert lines and all(words[:2] == ["curious-agent", name] for words in lines)
    for words in lines:
        command.make_context(name, words[2:], context)


def test_bash_completes_commands_and_scenes():
    script = f"""eval "$(curious-agent completion bash)"
        COMP_WORDS=(curious-agent repo) COMP_CWORD=1; _curious_agent_completion {COMMAND}
        COMP_WORDS=(curious-agent train cu) COMP_CWORD=2; _curious_agent_completion {COMMAND}
        echo "${{COMPREPLY[@]}}"
    """.replace("$(curious-agent", f"$({COMMAND}")
    assert subprocess.check_output(["bash", "-c", script], text=True) == "report cubes\n"


@pytest.mark.parametrize(
    ("missing", "extra", "arguments"),
    [
        ("onnx", "onnx", ["export", DEMO]),
        ("viser", "view", ["play", DEMO]),
        ("ray", "ray", ["sweep", ROOT / "examples/sweep.yaml"]),
        ("imageio_ffmpeg", "video", ["demo", "--video", "demo.mp4"]),
        ("tensorboardX", "tensorboard", ["train", "--tensorboard"]),
    ],
)
def test_a_missing_extra_gets_its_install_command(tmp_path, missing, extra, arguments):
    code = f"import sys, curious_agent.cli.main as m; sys.modules[{missing!r}] = None; m.main()"
    command = [sys.executable, "-c", code, *arguments]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.stderr.endswith(f"{sys.executable} -m pip install 'curious-agent[{extra}]'\n")
    assert result.returncode == 1 and not list(tmp_path.iterdir())
