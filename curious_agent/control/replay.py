"""Hindsight replay: any stored step can be replayed for any module and goal."""

from dataclasses import dataclass

import numpy as np

from curious_agent.control.settings import ReplaySettings
from curious_agent.goals.arrays import Arrays, Floats, Ints
from curious_agent.goals.modules import WorldSpec, sparse_reward
from curious_agent.goals.rounds import Episodes

MIN_MOVE = 0.001
"""An outcome has moved if it ends further than this from its start, in some coordinate."""


@dataclass(frozen=True)
class Transitions:
    """B steps. None is terminal: an episode ends only because time is up."""

    observations: Floats
    actions: Floats
    next_observations: Floats
    modules: Ints
    goals: Floats
    rewards: Floats


class Replay:
    """A ring of whole episodes."""

    def __init__(self, spec: WorldSpec, settings: ReplaySettings) -> None:
        self._spec, self._settings = spec, settings
        steps, modules = spec.episode_steps, len(spec.modules)
        self._slots = slots = max(settings.capacity // steps, 1)
        self._added = 0
        self._ring: Arrays = {
            "observations": np.zeros((slots, steps + 1, spec.observation_size), np.float32),
            "actions": np.zeros((slots, steps, spec.action_size), np.float32),
            "goals": np.zeros((slots, modules, spec.goal_size), np.float32),
            "moved": np.zeros((slots, modules), bool),
        }

    def __len__(self) -> int:
        """Episodes held."""
        return min(self._added, self._slots)

    def add(self, episodes: Episodes) -> None:
        change = episodes.observations[:, -1] - episodes.observations[:, 0]
        moved = (np.abs(change[:, self._spec.coordinates]) > MIN_MOVE).any(axis=2)
        new = vars(episodes) | {"moved": moved}
        slots = (self._added + np.arange(len(change))) % self._slots
        for name, stored in self._ring.items():
            stored[slots] = new[name]
        self._added += len(change)

    def sample(self, rng: np.random.Generator, count: int, odds: Floats) -> Transitions:
        """Draw modules by `odds`, then for each a step and a goal, and work out the reward."""
        spec, observations = self._spec, self._ring["observations"]
        modules = rng.choice(len(odds), count, p=odds)
        episodes = self._episodes_for(rng, modules)
        steps = rng.integers(spec.episode_steps, size=count)
        later = rng.integers(steps + 1, spec.episode_steps + 1)
        reached = observations[episodes[:, None], later[:, None], spec.coordinates[modules]]
        in_hindsight = rng.random((count, 1)) < self._settings.future_goals
        goals = np.where(in_hindsight, reached, self._ring["goals"][episodes, modules])
        next_observations = observations[episodes, steps + 1]
        return Transitions(
            observations=observations[episodes, steps],
            actions=self._ring["actions"][episodes, steps],
            next_observations=next_observations,
            modules=modules,
            goals=goals,
            rewards=sparse_reward(spec.is_met(next_observations, modules, goals)),
        )

    def _episodes_for(self, rng: np.random.Generator, modules: Ints) -> Ints:
        """Episodes played for whatever module, favouring those that moved this one's outcome."""
        episodes = rng.integers(len(self), size=len(modules))
        choosy = rng.random(len(modules)) < self._settings.moved_episodes
        for module, moved in enumerate(self._ring["moved"].T):
            if moved.any():
                rows = choosy & (modules == module)
                episodes[rows] = rng.choice(np.flatnonzero(moved), rows.sum())
        return episodes

    def state(self) -> Arrays:
        filled = {name: stored[: len(self)] for name, stored in self._ring.items()}
        return filled | {"added": np.array(self._added)}

    def restore(self, state: Arrays) -> None:
        self._added = int(state["added"])
        for name, stored in self._ring.items():
            stored[: len(self)] = state[name]
