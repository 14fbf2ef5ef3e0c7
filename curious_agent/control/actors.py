"""Trained actors, in NumPy: from an observation, a module and a goal to an action."""

from collections.abc import Callable
from functools import lru_cache
from typing import Protocol

import numpy as np

from curious_agent.control.encoder import Encoder, encode_for_worker
from curious_agent.control.guide import Aims
from curious_agent.goals.arrays import Arrays, Floats, Ints, section
from curious_agent.goals.modules import WorldSpec

LOG_DEVIATIONS = (-5.0, 2.0)
"""The range of a stochastic actor's."""
MANAGER_PERIOD = 10
"""Actions between two sub-goals of HIRO's manager."""
SUB_GOAL_RANGE = 5
"""How far those may lie from the present outcomes, on each axis, in tolerances."""

Noise = Callable[[Floats, Floats | None], Floats]
"""From the means and any log deviations of actions before their tanh, to the actions."""


def no_noise(means: Floats, log_deviations: Floats | None) -> Floats:
    return np.tanh(means)


class Experts:
    """One perceptron for all modules, or one for each. Layer L of number E is `E.weight.L`."""

    def __init__(self, arrays: Arrays, action_size: int) -> None:
        self._action_size = action_size
        count, depth = (len({name.split(".")[part] for name in arrays}) for part in (0, 2))
        self.networks = [
            [(arrays[f"{e}.weight.{i}"], arrays[f"{e}.bias.{i}"]) for i in range(depth)]
            for e in range(count)
        ]

    def actions(self, inputs: Floats, modules: Ints, noise: Noise) -> Floats:
        outputs = _outputs(self.networks[0], inputs)
        for module, network in enumerate(self.networks[1:], start=1):
            if (rows := modules == module).any():
                outputs[rows] = _outputs(network, inputs[rows])
        means, rest = outputs[:, : self._action_size], outputs[:, self._action_size :]
        return noise(means, rest.clip(*LOG_DEVIATIONS) if rest.size else None)


def _outputs(network: list[tuple[Floats, Floats]], values: Floats) -> Floats:
    *hidden, (last_weight, last_bias) = network
    for weight, bias in hidden:
        values = np.maximum(values.dot(weight) + bias, 0)
    return np.asarray(values.dot(last_weight) + last_bias)


class Actor(Protocol):
    def step(self, observations: Floats, aims: Aims, noise: Noise) -> Floats: ...


class FlatActor:
    def __init__(self, spec: WorldSpec, arrays: Arrays) -> None:
        scales = section("scales", arrays)
        self._encoder = lru_cache(8)(lambda modules: Encoder(spec, scales, np.array(modules)))
        self._experts = Experts(section("actor", arrays), spec.action_size)

    def step(self, observations: Floats, aims: Aims, noise: Noise) -> Floats:
        inputs = self._encoder(tuple(aims.modules.tolist()))(observations, aims.goals)
        return self._experts.actions(inputs, aims.modules, noise)


class AllGoalsActor(FlatActor):
    """Pursues the goals of all modules at once."""

    def __init__(self, spec: WorldSpec, arrays: Arrays) -> None:
        super().__init__(spec.as_one_module(), arrays)

    def step(self, observations: Floats, aims: Aims, noise: Noise) -> Floats:
        goals = aims.offered.reshape(len(observations), -1)
        return super().step(observations, Aims(0 * aims.modules, goals, goals[:, None]), noise)


class HierarchicalActor:
    """HIRO, for one batch of episodes: a manager says where all outcomes should go next."""

    def __init__(self, spec: WorldSpec, arrays: Arrays) -> None:
        self._spec, self._scales = spec, section("scales", arrays)
        self._manager = Experts(section("manager", arrays), spec.coordinates.size)
        self._worker = Experts(section("actor", arrays), spec.action_size)
        self._steps = 0

    def step(self, observations: Floats, aims: Aims, noise: Noise) -> Floats:
        """Each row is the action and then, for replay, the way to the manager's sub-goal."""
        modules, goals, _ = aims
        spec, places = self._spec, scaled_outcomes(self._spec, observations)
        if self._steps % MANAGER_PERIOD == 0:
            inputs = Encoder(spec, self._scales, modules)(observations, goals)
            self._sub_goals = places + self._manager.actions(inputs, modules, noise)
        self._steps += 1
        ways = self._sub_goals - places
        inputs = encode_for_worker(self._scales, observations, ways)
        return np.hstack([self._worker.actions(inputs, modules, noise), ways])


def scaled_outcomes(spec: WorldSpec, observations: Floats) -> Floats:
    """(..., N * K): all outcomes, in the unit of a manager's actions."""
    scaled = observations[..., spec.coordinates] / (SUB_GOAL_RANGE * spec.tolerances[:, None])
    return scaled.reshape(*observations.shape[:-1], -1).astype(np.float32)
