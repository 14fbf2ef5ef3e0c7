"""The input of the M-UVFA networks: an observation, a module and its goal, as one vector."""

import numpy as np

from curious_agent.goals.arrays import Arrays, Floats, Ints
from curious_agent.goals.modules import WorldSpec

CLIP = 5.0
"""Standard deviations."""
ABSOLUTE = 0.2
"""The weight of outcomes and goals as such. More lets a network tell episodes apart by heart."""
NEAR = 2.5
"""Tolerances. Outcomes that are further from the module's own fade from view."""
NEARBY = 4.0
"""The weight of what is left."""


def input_size(spec: WorldSpec) -> int:
    return spec.observation_size + 2 * spec.goal_size + len(spec.modules) * (3 * spec.goal_size + 1)


def input_labels(spec: WorldSpec, observation_labels: list[str]) -> list[str]:
    """What each input is, in words that mean the same in another scene."""
    size = spec.goal_size
    parts = {"way": size, "nearby": size} | {f"offset to {name}": size for name in spec.names}
    parts |= {f"slot of {name}": 2 * size + 1 for name in spec.names}
    return observation_labels + [f"{name}: {i}" for name, n in parts.items() for i in range(n)]


def observation_weights(spec: WorldSpec, scales: Arrays) -> Floats:
    weights: Floats = 1 / scales["deviation"]
    weights[spec.coordinates] *= ABSOLUTE
    return weights


class Encoder:
    """For B rows with these `modules`, whatever their observations and goals.

    An input is the observation, the way to the goal, what is nearby, offsets, and slots.

    The offsets lead from the module's own outcome to each outcome, so that handling one object
    teaches handling all. What is nearby is the sum of the short ones, which does the same for
    obstacles. The active module's slot holds its goal, the way again, and a 1. The other slots are
    exactly 0, so that their weights get no gradient.
    """

    def __init__(self, spec: WorldSpec, scales: Arrays, modules: Ints) -> None:
        count, size, rows = len(modules), spec.goal_size, np.arange(len(modules))[:, None]
        where = spec.coordinates.take(modules, axis=0)
        self._coordinates, self._own = spec.coordinates, rows * spec.observation_size + where
        self._mean, self._weight = scales["mean"], observation_weights(spec, scales)
        self._goal_mean, self._goal_weight = self._mean.take(where), self._weight.take(where)
        self._per_tolerance = (1 / spec.tolerances[modules, None, None]).astype(np.float32)
        self._way_weight, self._offset_weight = self._per_tolerance[:, 0] / 2, scales["offsets"]
        slots = np.zeros((count, len(spec.modules), 2 * size + 1), dtype=np.float32)
        slots[rows[:, 0], modules, -1] = 1
        self._flags = slots.reshape(count, -1)
        start = (rows + 1) * input_size(spec) - self._flags.shape[1]
        goal = start + modules[:, None] * slots.shape[2] + np.arange(size)
        self._places = goal, goal + size
        """Of the active slot's goal and way, in the flattened inputs."""

    def __call__(self, observations: Floats, goals: Floats) -> Floats:
        """(B, input_size)."""
        own = observations.take(self._own)
        way = (goals - own) * self._way_weight
        offsets = (
            observations.take(self._coordinates, axis=1) - own[:, None]
        ) * self._per_tolerance
        nearness = np.exp(np.einsum("bnk,bnk->bn", offsets, offsets) * -(NEAR**-2))
        nearby = NEARBY * np.einsum("bn,bnk->bk", nearness, offsets)
        seen = (observations - self._mean) * self._weight
        parts = seen, way, nearby, self._offset_weight * offsets.reshape(len(own), -1), self._flags
        inputs = np.concatenate(parts, axis=1, dtype=np.float32)
        inputs.put(self._places[0], (goals - self._goal_mean) * self._goal_weight)
        inputs.put(self._places[1], way)
        return inputs.clip(-CLIP, CLIP, out=inputs)


def encode_for_worker(scales: Arrays, observations: Floats, ways: Floats) -> Floats:
    """For HIRO's worker: the observation, then the way to its sub-goal."""
    scaled = (observations - scales["mean"]) / scales["deviation"]
    return np.concatenate([scaled, ways], axis=-1, dtype=np.float32).clip(-CLIP, CLIP)
