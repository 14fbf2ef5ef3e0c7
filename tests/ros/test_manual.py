"""Every `curious-agent` command in the manual's shell blocks, page by page, on small budgets."""

import re
import shlex
import shutil
from contextlib import ExitStack

import click
import pytest

from curious_agent.cli.main import main
from tests.processes import COMMAND, ROOT, TUTORIAL, finish, press_ctrl_c, run, started, wait_until

ELSEWHERE = {"--network", "--address", "my_package:MyTask-v0"}
"""Commands with these need another machine or package. They are only parsed."""
TRAINING = (
    "--steps 16 --set worlds=1 --set evaluation.episodes=1 --set learner.updates_per_action=0.02"
)
EXPLORING = "--steps 16 --set worlds=1 --set ppo.steps=16 --set episode_steps=8"
BUDGETS = {"train": TRAINING, "stack": TRAINING, "explore": EXPLORING, "eval": "--episodes 1"}
BUDGETS |= dict.fromkeys(("demo", "play"), "--episodes 1 --no-open")


def commands(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.S | re.M)
    lines = [line.partition(">>")[0] for block in blocks for line in block.splitlines()]
    return [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("curious-agent ")
    ]


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if commands(page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_they_parse(page):
    for name, *arguments in commands(page):
        assert main.commands[name].make_context(name, arguments, click.Context(main)).params


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_they_run(page, sourced, tmp_path, namespace):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copy(TUTORIAL, tmp_path)
    sweep = tmp_path / "examples/sweep.yaml"
    sweep.write_text(
        sweep.read_text().replace("160000}", "16}\n  worlds: 1\n  evaluation.episodes: 1")
    )
    with ExitStack() as serving:
        for words in (words for words in commands(page) if not ELSEWHERE & set(words)):
            name, serves = words[0], {"serve", "join", "--driver"} & set(words)
            words += ["--namespace", namespace] * (name in ("stack", "call"))
            if serves:
                graph = serving.enter_context(started(COMMAND, *words, cwd=tmp_path))
                serving.callback(lambda graph=graph: stop(graph))
                wait_until(lambda graph=graph: len(graph.children()) >= 2, graph)
                continue
            if name == "reproduce":
                words += ["--seeds", "1", *(EXPLORING if "surprise" in words else TRAINING).split()]
            words += BUDGETS.get(name, "").split()
            for _ in range(20):  # A graph takes some seconds to come up.
                result = run(*words, cwd=tmp_path, timeout=600)
                if "not there yet" not in result.stderr:
                    break
            untrained = "achieve" in words and "not reached in" in result.stderr
            assert result.returncode == 0 or untrained, (words, result.stdout, result.stderr)


def stop(graph):
    press_ctrl_c(graph)
    status, output = finish(graph)
    assert status == 0, output
