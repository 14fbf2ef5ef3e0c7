"""Hand-made histories in a world of three points on a line: hand, stick and ball."""

import numpy as np

from curious_agent.goals.modules import Module, WorldSpec
from curious_agent.goals.rounds import Episodes
from curious_agent.motivation.history import History

HAND, STICK, BALL = range(3)
STEPS = 10
LINE = WorldSpec(
    tuple(Module(name, (i,), 0.1) for i, name in enumerate(("hand", "stick", "ball"))), 3, 1, STEPS
)


def history(plan=(HAND,), hand_overs=(), moves=None, surprises=(), copies=1):
    """Episodes in which each point jumps to its goal, 1, at the time that `moves` gives it.

    `surprises` has pairs of a step and a module.
    """
    observations = np.zeros((STEPS + 1, 3))
    for module, time in (moves or {}).items():
        observations[time:, module] = 1
    stages = np.searchsorted(hand_overs, np.arange(STEPS), side="right")
    surprising = np.zeros((STEPS, 3), dtype=bool)
    for step, module in surprises:
        surprising[step, module] = True
    rows = [observations, np.zeros((STEPS, 1)), np.ones((STEPS + 1, 3, 1)), plan, stages]
    rows += [np.array(plan)[stages], np.ones((STEPS, 1)), False, STEPS, False, False, surprising]
    *fields, surprising = (np.array([row] * copies) for row in rows)
    return History(LINE, Episodes(0, STEPS * copies, *fields), surprising)
