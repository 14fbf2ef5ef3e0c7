"""Replay. In hindsight, any stored step can be replayed for any module and goal."""

from dataclasses import dataclass

import numpy as np

from curious_agent.control.settings import ReplaySettings
from curious_agent.goals.arrays import Bools, Floats, Ints
from curious_agent.goals.modules import Judge, WorldSpec
from curious_agent.goals.ring import Ring
from curious_agent.goals.rounds import Episodes

FORGOTTEN = np.iinfo(np.int32).max
"""In place of the step at which an outcome began to move."""


@dataclass(frozen=True)
class Transitions:
    """B steps."""

    observations: Floats
    actions: Floats
    next_observations: Floats
    modules: Ints
    goals: Floats
    rewards: Floats
    met: Bools
    """The goal is met after the step."""
    terminal: Bools
    """Only a success under the dense reward is. A time limit never is."""
    fatal: Bools
    """The world ended the episode here, and not by a success."""


class Replay(Ring):
    """A ring of whole episodes."""

    def __init__(
        self,
        spec: WorldSpec,
        settings: ReplaySettings,
        action_size: int,
        judge: Judge | None = None,
    ) -> None:
        """`judge` is the world's, if it has its own rule for when a goal is met."""
        self._spec, self._settings, self._judge = spec, settings, judge or spec.is_met
        steps, (modules, goal_size) = spec.episode_steps, spec.coordinates.shape
        super().__init__(
            max(settings.capacity // (steps * spec.hold), 1),
            observations=(np.float32, (steps + 1, spec.observation_size)),
            actions=(np.float32, (steps, action_size)),
            goals=(np.float32, (steps + 1, modules, goal_size)),
            lengths=(np.int32, ()),
            lost=(bool, ()),
            onsets=(np.int32, (modules,)),
            pursued=(np.int32, (steps,)),
            aims=(np.float32, (steps, goal_size)),
            curiosity=(np.float32, (steps,)),
        )

    def store(self, episodes: Episodes, curiosity: Floats) -> None:
        onsets = self._spec.onsets(episodes.observations)
        pursued = np.where(episodes.played, episodes.pursued, -1)
        self.add(**vars(episodes) | {"pursued": pursued}, onsets=onsets, curiosity=curiosity)

    def forget(self, modules: Bools, keep: int) -> None:
        """Let these `modules` (N,) favour none but the newest `keep` episodes."""
        self["onsets"][np.ix_(self.ages() >= keep, modules)] = FORGOTTEN

    def replayable(self) -> Bools:
        """(N,): the modules that `sample` can be asked for."""
        modules = np.arange(len(self._spec.modules))
        return np.isin(modules, modules if self._settings.hindsight else self["pursued"])

    def sample(self, rng: np.random.Generator, modules: Ints) -> Transitions:
        """A step and a goal for each of `modules`."""
        draw = self._in_hindsight if self._settings.hindsight else self.as_played
        episodes, steps, goals = draw(rng, modules)
        if self._settings.played_goals:
            kept = rng.random(len(modules)) < self._settings.played_goals
            modules = np.where(kept, self["pursued"][episodes, steps], modules)
            goals = np.where(kept[:, None], self["aims"][episodes, steps], goals)
        return self.transitions(episodes, steps, modules, goals)

    def transitions(self, episodes: Ints, steps: Ints, modules: Ints, goals: Floats) -> Transitions:
        spec = self._spec
        before, after = (self["observations"][episodes, time] for time in (steps, steps + 1))
        met = self._judge(after, modules, goals)
        terminal = met & spec.is_met(before, modules, goals) if spec.dense else np.zeros_like(met)
        rewards = spec.reward(spec.outcome(after, modules), goals, met, terminal)
        rewards += self["curiosity"][episodes, steps]
        fatal = self["lost"][episodes] & (steps + 1 == self["lengths"][episodes])
        actions = self["actions"][episodes, steps]
        return Transitions(before, actions, after, modules, goals, rewards, met, terminal, fatal)

    def as_played(self, rng: np.random.Generator, modules: Ints) -> tuple[Ints, Ints, Floats]:
        """Episodes, steps and goals at which each module really was pursued."""
        places = np.empty_like(modules)
        for module in np.unique(modules):
            rows = modules == module
            places[rows] = rng.choice(np.flatnonzero(self["pursued"] == module), rows.sum())
        episodes, steps = np.divmod(places, self._spec.episode_steps)
        return episodes, steps, self["aims"][episodes, steps]

    def _in_hindsight(self, rng: np.random.Generator, modules: Ints) -> tuple[Ints, Ints, Floats]:
        """Steps played for whatever module, favouring those that moved this one's outcome."""
        settings, count = self._settings, len(modules)
        episodes = rng.integers(len(self), size=count)
        choosy = rng.random(count) < settings.moved_episodes
        for module, moved in enumerate(self["lengths"] >= self["onsets"].T):
            if moved.any():
                rows = choosy & (modules == module)
                episodes[rows] = rng.choice(np.flatnonzero(moved), rows.sum())
        onsets, length = self["onsets"][episodes, modules], self["lengths"][episodes]
        late = (rng.random(count) < settings.moved_steps) & (onsets <= length)
        steps = rng.integers(np.where(late, onsets - 1, 0), length)
        later = rng.integers(steps + 1, length + 1)
        where = episodes[:, None], later[:, None], self._spec.coordinates[modules]
        future = rng.random((count, 1)) < settings.future_goals
        offered = self["goals"][episodes, steps, modules]
        return episodes, steps, np.where(future, self["observations"][where], offered)
