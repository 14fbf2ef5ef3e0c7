"""The sub-goal generator of Control What You Can: a learned relation between coordinates."""

from itertools import permutations

import numpy as np

from curious_agent.goals.arrays import Composite, Floats, Memory, Stateful, first_true
from curious_agent.goals.modules import WorldSpec
from curious_agent.goals.ring import Ring
from curious_agent.goals.rounds import random_stream
from curious_agent.motivation.history import History
from curious_agent.motivation.subgoals import SubGoal

UPDATES = 100
HALF_BATCH = 64
DOUBTED = 16
"""More positives than that are drawn, and those that fit worst left out, since some are wrong."""
LEARNING_RATE = 3e-3
FEW_POSITIVES = 20
"""Below this, each new positive starts the model afresh."""
INPUT_UNIT = 5
"""Tolerances."""


class Relation(Composite):
    """G(s) = exp(-e^β / 2 · Σ (a s_k + b s_l + c)²) over the pairs k < l, near 1 at positives."""

    def __init__(self, size: int) -> None:
        self._size, self._pairs = size, np.triu_indices(size, 1)
        self.positives = Ring(1000, states=(np.float32, (size,)))
        self.negatives = Ring(5000, states=(np.float32, (size,)))
        count = 3 * len(self._pairs[0]) + 1  # a, b and c of each pair, then β.
        self.memory = Memory(
            parameters=np.zeros(count), moments=np.zeros((2, count)), steps=np.array(0)
        )

    def add(self, negatives: Floats, positive: Floats | None) -> None:
        self.negatives.add(states=negatives)
        if positive is not None:
            self.positives.add(states=[positive])
            if len(self.positives) < FEW_POSITIVES:
                for array in self.memory.values():
                    array[...] = 0

    def terms(self, parameters: Floats) -> tuple[Floats, Floats]:
        """W (size, P) and c (P,), such that the terms that G squares are `s @ W + c`."""
        a, b, c = parameters[:-1].reshape(3, -1)
        weights = np.zeros((self._size, len(c)))
        weights[self._pairs[0], np.arange(len(c))] = a
        weights[self._pairs[1], np.arange(len(c))] = b
        return weights, c

    def gradient(self, parameters: Floats, states: Floats, targets: Floats) -> Floats:
        """Of the mean squared error of G."""
        weights, c = self.terms(parameters)
        terms, gamma = states @ weights + c, np.exp(parameters[-1]) / 2
        exponents = -gamma * np.square(terms).sum(axis=1)
        values = np.exp(exponents)
        by_exponents = 2 * (values - targets) * values / len(states)
        by_terms = -2 * gamma * by_exponents[:, None] * terms
        by_a, by_b = (states.T @ by_terms)[self._pairs, np.arange(len(c))]
        return np.hstack([by_a, by_b, by_terms.sum(axis=0), by_exponents @ exponents])

    def train(self, rng: np.random.Generator, updates: int = UPDATES) -> None:
        """Adam, on as many positives as negatives."""
        if not (len(self.positives) and len(self.negatives)):
            return
        parameters, (mean, square) = self.memory["parameters"], self.memory["moments"]
        targets = np.repeat([1.0, 0.0], HALF_BATCH)
        for _ in range(updates):
            positives = rng.choice(self.positives["states"], HALF_BATCH + DOUBTED)
            weights, c = self.terms(parameters)
            best = np.square(positives @ weights + c).sum(axis=1).argsort()[:HALF_BATCH]
            states = np.vstack([positives[best], rng.choice(self.negatives["states"], HALF_BATCH)])
            noisy = parameters + rng.normal(0, 1e-5, len(parameters))  # At 0 there is no gradient.
            gradient = self.gradient(noisy, states, targets)
            steps = self.memory["steps"] = np.asarray(self.memory["steps"] + 1)
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            spread = np.sqrt(square / (1 - 0.999**steps)) + 1e-4
            parameters -= LEARNING_RATE * mean / (1 - 0.9**steps) / spread
            parameters[-1] = parameters[-1].clip(-2, 3)

    def maximiser(self, free: list[int]) -> tuple[Floats, Floats]:
        """The `free` coordinates that maximise G, as `gain @ state + offset`."""
        weights, c = self.terms(self.memory["parameters"])
        inverse = np.linalg.pinv(weights[free])
        weights[free] = 0
        return -(weights @ inverse).T, -c @ inverse

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"positives": self.positives, "negatives": self.negatives, "memory": self.memory}


class RelationalSubGoals(Composite):
    """A `Relation` for each ordered pair of modules, over the coordinates of all outcomes."""

    def __init__(self, spec: WorldSpec, seed: int) -> None:
        self._spec, self._seed = spec, seed
        self._coordinates = spec.coordinates.ravel()
        self._unit = INPUT_UNIT * float(spec.tolerances.mean())
        pairs = permutations(range(len(spec.modules)), 2)
        self._relations = {pair: Relation(len(self._coordinates)) for pair in pairs}
        self._memory = Memory(centre=np.zeros(len(self._coordinates)))

    def sub_goal(self, done: list[int], following: int) -> SubGoal | None:
        """What is `done` is free to move along with the last of it, as a carried tool does."""
        relation, size = self._relations[done[-1], following], self._spec.goal_size
        if not relation.memory["steps"]:
            return None
        modules = [*dict.fromkeys(reversed(done))]
        free = [module * size + axis for module in modules for axis in range(size)]
        gain, offset = (part[:size] for part in relation.maximiser(free))
        centre = self._memory["centre"]
        offset = self._unit * offset + centre[free[:size]] - gain @ centre
        picks = np.eye(self._spec.observation_size)[self._coordinates]
        return SubGoal(gain @ picks, offset, len(relation.positives))

    def observe(self, history: History) -> None:
        episodes, steps = history.episodes, history.surprising.shape[1]
        states = episodes.observations[..., self._coordinates]
        if len(states) and not self._memory["centre"].any():
            self._memory["centre"] = states[:, 0].mean(axis=0, dtype=float)
        states = (states - self._memory["centre"]) / self._unit
        hand_overs = {
            (leg.world, leg.before, leg.module): leg.start
            for leg in history.legs()
            if leg.end is not None
        }
        rng = random_stream(self._seed, "relations", episodes.round)
        for (earlier, later), relation in self._relations.items():
            running = episodes.pursued == earlier
            surprises = first_true(history.surprising[..., later] & running) + 1
            for world in np.flatnonzero(running.any(axis=1)).tolist():
                time = min(surprises[world], hand_overs.get((world, earlier, later), steps + 1))
                relation.add(states[world, :time], states[world, time] if time <= steps else None)
            relation.train(rng)

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"memory": self._memory} | {f"{j}-{i}": r for (j, i), r in self._relations.items()}
