import numpy as np
import pytest

import curious_agent
from curious_agent import CuriousError
from curious_agent.app.repertoire import Repertoire
from curious_agent.app.request import Request
from curious_agent.app.train import opened
from tests.processes import SMALL


def observation(gripper=(1.3, 0.7, 0.6), box=(1.7, 0.9, 0.425), hook=(1.4, 0.7, 0.42)):
    row = np.zeros(40, np.float32)
    row[0:3], row[3:6], row[9:12] = gripper, box, hook
    return row


def test_the_trained_region_moves_with_an_object_and_not_with_the_gripper(steered):
    region = Repertoire(steered).region
    around_the_start = [[1.167, 0.574, 0.36], [1.517, 0.924, 0.71]]
    assert region(0, observation()) == pytest.approx(np.array(around_the_start), abs=0.002)
    before_the_box = [[1.525, 0.875, 0.4], [1.665, 0.925, 0.45]]
    assert region(2, observation()) == pytest.approx(np.array(before_the_box), abs=0.002)
    with pytest.raises(CuriousError, match="not trained with box where it is now"):
        Repertoire(steered).errand(
            "box", np.array([1.1, 0.9, 0.425]), observation(box=(1.2, 0.9, 0.425))
        )


def test_an_errand_goes_through_its_plan_leaves_a_stalled_stage_and_must_settle(steered):
    errand = Repertoire(steered).errand("box", np.array([1.6, 0.9, 0.425]), observation())

    def pursued(steps, **places):
        return [
            (errand.step(observation(**places)[None]), errand.aims.modules[0])[1]
            for _ in range(steps)
        ]

    assert pursued(3) == [0] * 3 and errand.aims.goals[0] == pytest.approx([1.4, 0.7, 0.42])
    assert errand.distance == pytest.approx(0.1)
    assert pursued(23, gripper=(1.4, 0.7, 0.42)) == [1] * 21 + [2] * 2
    pursued(4, box=(1.6, 0.9, 0.425))
    assert not errand.reached
    pursued(1, box=(1.6, 0.9, 0.425))
    assert errand.reached


def test_only_a_trained_arm_scene_is_served_or_drives_a_robot(tmp_path):
    with pytest.raises(CuriousError, match="no trained policy"):
        opened(Request(values={}, out=tmp_path / "none", on_robot=True)).__enter__()
    small = SMALL | {"scene": {"episode_steps": 20}}
    with pytest.raises(CuriousError, match="must be of an arm scene"):
        Repertoire(curious_agent.train("arena", config=small, out=tmp_path, steps=1).folder)
