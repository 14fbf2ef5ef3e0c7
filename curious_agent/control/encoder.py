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


def encode(
    spec: WorldSpec, scales: Arrays, observations: Floats, modules: Ints, goals: Floats
) -> Floats:
    """(B, input_size): the observation, the way to the goal, what is nearby, offsets, and slots.

    The offsets lead from the module's own outcome to each outcome, so that handling one object
    teaches handling all. What is nearby is the sum of the short ones, which does the same for
    obstacles. The active module's slot holds its goal, the way again, and a 1. The other slots are
    exactly 0, so that their weights get no gradient.
    """
    count, rows = len(observations), np.arange(len(observations))
    mean, weight = scales["mean"], observation_weights(spec, scales)
    outcomes, tolerances = observations[:, spec.coordinates], spec.tolerances[modules, None]
    own, where = outcomes[rows, modules], spec.coordinates[modules]
    way = (goals - own) / (2 * tolerances)
    offsets = (outcomes - own[:, None]) / tolerances[..., None]
    nearness = np.exp(-np.einsum("bnk,bnk->bn", offsets, offsets) / NEAR**2)
    nearby = NEARBY * np.einsum("bn,bnk->bk", nearness, offsets)
    slots = np.zeros((count, len(spec.modules), 2 * spec.goal_size + 1), dtype=np.float32)
    goal = (goals - mean[where]) * weight[where]
    slots[rows, modules] = np.hstack([goal, way, np.ones((count, 1))])
    parts = [(observations - mean) * weight, way, nearby, scales["offsets"] * offsets, slots]
    inputs = np.concatenate([part.reshape(count, -1) for part in parts], axis=1, dtype=np.float32)
    return inputs.clip(-CLIP, CLIP, out=inputs)


def encode_for_worker(scales: Arrays, observations: Floats, ways: Floats) -> Floats:
    """For HIRO's worker: the observation, then the way to its sub-goal."""
    scaled = (observations - scales["mean"]) / scales["deviation"]
    return np.concatenate([scaled, ways], axis=-1, dtype=np.float32).clip(-CLIP, CLIP)
