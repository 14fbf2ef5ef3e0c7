"""Between a foreign Gymnasium goal environment's observations and actions, and an agent's."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from curious_agent.goals.arrays import Floats
from curious_agent.goals.modules import WorldSpec


def joined(observation: Mapping[str, Any], batch: tuple[int, ...] = ()) -> Floats:
    """The `observation`, the `achieved_goal`, and a 0 that pads outcomes, as (*batch, D)."""
    parts = [np.reshape(observation[key], (*batch, -1)) for key in ("observation", "achieved_goal")]
    return np.concatenate([*parts, np.zeros((*batch, 1))], axis=-1, dtype=np.float32)


def within_bounds(spec: WorldSpec, actions: Floats) -> Floats:
    """Actions (..., A) in [-1, 1], stretched over the environment's bounds."""
    low, high = np.array(spec.bounds, dtype=np.float32).T
    return np.asarray((low + (actions + 1) / 2 * (high - low)).clip(low, high), dtype=np.float32)
