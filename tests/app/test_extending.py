"""Starting from an earlier run, parts of one's own, and TensorBoard."""

import runpy
import shutil
import sys

import gymnasium
import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import curious_agent
from curious_agent import CuriousError
from curious_agent.goals.layout import ArmLayout, Tracked
from tests.processes import ROOT, SMALL, metrics, policy_bytes

LARGER = ROOT / "examples/hook-and-puck.yaml"


class OnlyTheBox(curious_agent.ProportionalInterest):
    def values(self):
        return [0, 0, 1]


class Negative(curious_agent.ProportionalInterest):
    def values(self):
        return [0, 0, -1]


class OneJolt(curious_agent.SurpriseSignal):
    def errors(self, episodes):
        errors = np.zeros((*episodes.pursued.shape, 3))
        errors[0, 0, 1] = 1
        return errors


def test_own_parts_decide_and_are_found_again_on_resuming(tmp_path):
    own = {"selector": OnlyTheBox, "surprise": OneJolt}
    curious_agent.train("hook", config=SMALL, out=tmp_path, steps=200, **own)
    row = curious_agent.train(out=tmp_path, resume=True, steps=600).metrics
    assert list(row["odds"].values()) == [0.0667, 0.0667, 0.8667]
    assert row["surprises"] == {"reach": 0, "hook": 3, "box": 0}


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("progres", "did you mean 'progress'"),
        ("absent:Rule", "cannot import absent:Rule"),
        ("os:system", "must be a subclass of curious_agent.ProportionalInterest"),
        (f"{__name__}:Negative", "a finite number of at least 0"),
    ],
)
def test_an_unfit_part_is_named(tmp_path, rule, message):
    with pytest.raises(CuriousError, match=message):
        curious_agent.train(config=SMALL | {"selector": {"rule": rule}}, out=tmp_path, steps=1)


def test_the_labels_of_the_observation_say_what_is_there():
    def column(*values):
        return np.array(values, float)[None, :, None] * [1, 1, 1]

    layout, upright = ArmLayout(("a", "b"), ("m",)), np.tile([1.0, 0, 0, 0], (1, 3, 1))
    fingers = np.array([[0.1, 0.2]]), np.array([[50, 75]])
    tracked = Tracked(
        column(1, 3, 7, 9), upright, column(25, 125, 300), column(0, 500, 750), *fingers
    )
    seen = dict(zip(layout.labels, layout.observation(tracked)[0], strict=True))
    expected = {"b position y": 7, "a offset from gripper z": 2, "m position x": 9, "b angle x": 0}
    expected |= {"b velocity from gripper x": 11, "a angular velocity y": 20}
    expected |= {"gripper velocity z": 1, "left finger position": 0.2, "right finger velocity": 2}
    assert {label: seen[label] for label in expected} == pytest.approx(expected)


def test_a_run_on_a_larger_scene_starts_with_the_earlier_actions(tmp_path, unbroken):
    first, out = shutil.copytree(unbroken, tmp_path / "first"), tmp_path / "second"
    curious_agent.train(LARGER, init=first, config=SMALL, out=out, seconds=1e-6)
    old, new = map(curious_agent.load_policy, (first, out))
    seen = gymnasium.make_vec("sim_bridge:CuriousHook-v0", 5).reset(seed=0)[0]["observation"]
    old_labels, labels = (
        ArmLayout(("box", "hook")).labels,
        ArmLayout(("box", "hook", "puck")).labels,
    )
    wider = np.full((5, len(labels)), 3.0)  # The puck is far away.
    wider[:, [labels.index(label) for label in old_labels]] = seen
    for module in old.modules:
        goal = [1.4, 0.7, 0.45]
        assert new.act(wider, module, goal) == pytest.approx(old.act(seen, module, goal), abs=1e-5)
    shutil.rmtree(first)
    assert curious_agent.train(out=out, resume=True, steps=200).steps == 200


def test_a_run_of_another_shape_is_refused_as_a_start(tmp_path, unbroken):
    with pytest.raises(CuriousError, match=r"learner\.width is 32 there, and 96 here"):
        curious_agent.train("hook", init=unbroken, out=tmp_path / "run")
    assert not list(tmp_path.iterdir())


def test_tensorboard_can_be_turned_on_later_and_has_each_line_once(tmp_path, unbroken):
    out, on = shutil.copytree(unbroken, tmp_path / "run"), {"tensorboard": True}
    curious_agent.train(out=out, resume=True, config=on)
    assert policy_bytes(out) == policy_bytes(unbroken)
    curious_agent.train(out=out, resume=True, config=on, steps=6200)
    events = EventAccumulator(str(out / "tensorboard")).Reload().Scalars("odds/hook")
    expected = [(row["steps"], pytest.approx(row["odds"]["hook"])) for row in metrics(out)]
    assert [(event.step, event.value) for event in events] == expected


@pytest.mark.parametrize(
    ("example", "said"),
    [
        ("train_and_act", "The box is at its goal:"),
        ("own_module", "'gripper':"),
        ("own_selector", "'box':"),
        ("own_surprise", "'box':"),
    ],
)
@pytest.mark.slow
def test_the_examples_run(tmp_path, monkeypatch, capsys, example, said):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["", "3200" if example == "train_and_act" else "1"])
    runpy.run_path(ROOT / f"examples/{example}.py", run_name="__main__")
    assert said in capsys.readouterr().out
