from dataclasses import replace

import numpy as np
import pytest

from curious_agent import CuriousError
from curious_agent.goals.rounds import Commands, Weights
from curious_agent.runs.briefing import Briefing
from curious_agent.runs.checks import check
from curious_agent.runs.config import resolve
from curious_agent.runs.world import Blueprint
from tests.toys import SPEC, episodes, states

RUN = Briefing(
    config=resolve({"worlds": 3}),
    blueprint=Blueprint(world="toy", scene={}, description={}),
    spec=SPEC,
    weight_shapes={"w": (2, 2)},
)
STATES, EPISODES = states(np.zeros((3, 4)), np.zeros((3, 2, 2))), episodes(np.zeros((2, 6, 4)))
COMMANDS, WEIGHTS = Commands(0, 0, np.ones((3, 2))), Weights(0, {"w": np.ones((2, 2))})


@pytest.mark.parametrize(
    ("sound", "change", "error"),
    [
        (STATES, {"observations": np.zeros((2, 4))}, r"observations .* not \(3, 4\)"),
        (STATES, {"goals": np.zeros((3, 4))}, "goals has the shape"),
        (STATES, {"goals": np.full((3, 2, 2), np.inf)}, "goals is not finite"),
        (COMMANDS, {"actions": np.full((3, 2), 1.5)}, "out of range"),
        (COMMANDS, {"actions": np.zeros((0, 2))}, "actions has the shape"),
        (EPISODES, {"plans": np.full((2, 1), 2)}, "plans has a value that is out of range"),
        (EPISODES, {"plans": np.zeros((2, 0))}, "plans has the shape"),
        (EPISODES, {"lengths": np.array([5])}, "lengths has the shape"),
        (WEIGHTS, {"arrays": {"w": np.full((2, 2), np.nan)}}, "w is not finite"),
        (WEIGHTS, {"arrays": {"w": np.ones((3, 2))}}, "another scene"),
    ],
)
def test_a_value_with_one_thing_wrong_is_refused(sound, change, error):
    check(sound, RUN)
    with pytest.raises(CuriousError, match=error):
        check(replace(sound, **change), RUN)
