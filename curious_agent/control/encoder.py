"""The input of the M-UVFA networks: an observation, a module and its goal, as one vector."""

import numpy as np

from curious_agent.goals.arrays import Arrays, Floats, Ints
from curious_agent.goals.modules import WorldSpec

MIN_DEVIATION = 0.01
"""Keeps a coordinate that has not moved yet from being scaled without bound."""
CLIP = 5.0
"""Standard deviations."""


class Normaliser:
    """The mean and standard deviation of every observation so far."""

    def __init__(self, size: int) -> None:
        self._moments = np.zeros((3, size))  # Sums of the powers 0, 1 and 2.

    def update(self, observations: Floats) -> None:
        rows = observations.reshape(-1, observations.shape[-1]).astype(np.float64)
        self._moments += [(rows**power).sum(axis=0) for power in range(3)]

    def scales(self) -> Arrays:
        _, mean, square = self._moments / np.maximum(self._moments[0], 1)
        deviation = np.sqrt(np.maximum(square - mean**2, MIN_DEVIATION**2))
        return {"mean": mean.astype(np.float32), "deviation": deviation.astype(np.float32)}

    def state(self) -> Arrays:
        return {"moments": self._moments}

    def restore(self, state: Arrays) -> None:
        self._moments[:] = state["moments"]


def input_size(spec: WorldSpec) -> int:
    return spec.observation_size + len(spec.modules) * (2 * spec.goal_size + 1)


def encode(
    spec: WorldSpec, scales: Arrays, observations: Floats, modules: Ints, goals: Floats
) -> Floats:
    """(B, input_size): the observation, then a slot for each module.

    The active module's slot holds its goal, the way from its outcome to that goal, and a 1. The
    others are exactly 0, so that their weights get no gradient.
    """
    count, size = observations.shape
    mean, deviation = scales["mean"], scales["deviation"]
    goal_mean, goal_deviation = (scale[spec.coordinates][modules] for scale in (mean, deviation))
    way = (goals - spec.outcome(observations, modules)) / (2 * spec.tolerances[modules, None])
    slot = np.hstack([(goals - goal_mean) / goal_deviation, way, np.ones((count, 1))])
    slots = np.zeros((count, len(spec.modules), slot.shape[1]), dtype=np.float32)
    slots[np.arange(count), modules] = slot
    inputs = np.empty((count, input_size(spec)), dtype=np.float32)
    inputs[:, :size] = (observations - mean) / deviation
    inputs[:, size:] = slots.reshape(inputs[:, size:].shape)
    return inputs.clip(-CLIP, CLIP, out=inputs)
