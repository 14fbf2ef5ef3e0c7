"""Stepping a MuJoCo batch, and noticing when a world blows up."""

import math

import mujoco
import numpy as np
from mujoco.batch import Batch, SimulationError

from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Bools

MAX_SPEED = 100.0
"""m/s or rad/s. Only a simulation that has blown up moves a joint faster."""


def substeps_in(period: float, substep: float, longest: float) -> int:
    """How many substeps make a control period. All three are in seconds."""
    count = round(period / substep) if 0 < substep <= longest else 0
    if not math.isclose(count * substep, period):
        raise CuriousError(
            f"substep must divide {period} s and be at most {longest} s, as 0.002 does;"
            f" got {substep}"
        )
    return count


def step(batch: Batch, worlds: Bools, substeps: int, stage: int = 0) -> Bools:
    """Step `worlds`, then compute `stage`. Returns which have diverged and need a reset."""
    failed = np.zeros(len(worlds), dtype=bool)
    if not worlds.any():
        return failed
    try:
        batch.step(np.flatnonzero(worlds), substeps, mujoco.mjtStage(stage))
    except SimulationError as error:
        failed[error.ids] = True
    warned = batch.warning.reshape(len(worlds), -1).any(axis=1)
    return np.asarray(failed | warned | ~(np.abs(batch.qvel).max(axis=1) < MAX_SPEED))
