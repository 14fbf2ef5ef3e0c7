"""Training on a user's scene file: the tutorial's."""

import shutil

import pytest

import curious_agent
from curious_agent import CuriousError
from sim_bridge.scene_file import read_scene
from tests.processes import SMALL, TUTORIAL


def test_the_tutorial_shows_its_file():
    assert f"```yaml\n{TUTORIAL.read_text()}```" in TUTORIAL.with_name("tutorial.md").read_text()


def test_a_run_keeps_its_scene_whatever_becomes_of_the_file(tmp_path):
    file, run = shutil.copy(TUTORIAL, tmp_path / "mine.yaml"), tmp_path / "run"
    curious_agent.train(TUTORIAL, config=SMALL, out=tmp_path / "whole", steps=800)
    curious_agent.train(file, config=SMALL, out=run, steps=400)
    assert read_scene(run / "scene.yaml") == read_scene(TUTORIAL)

    file.write_text(file.read_text().replace("friction: 0.8", "friction: 0.9"))
    with pytest.raises(CuriousError, match="not the scene that this run began with"):
        curious_agent.train(file, out=run, resume=True, steps=800)
    file.unlink()
    curious_agent.train(out=run, resume=True, steps=800)
    resumed, whole = (curious_agent.load_policy(each) for each in (run, tmp_path / "whole"))
    assert all((resumed.arrays[name] == array).all() for name, array in whole.arrays.items())
    assert list(curious_agent.evaluate(run, episodes=1)) == ["reach", "slide"]


@pytest.mark.slow
def test_the_tutorials_skill_is_really_learned(tmp_path):
    assert curious_agent.train(TUTORIAL, out=tmp_path, target=0.9, steps=600_000).ending == "target"
