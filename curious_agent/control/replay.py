"""Replay. In hindsight, any stored step can be replayed for any module and goal."""

from dataclasses import dataclass, replace

import numpy as np

from curious_agent.control.settings import ReplaySettings
from curious_agent.goals.arrays import Bools, Floats, Ints
from curious_agent.goals.mirror import Mirror
from curious_agent.goals.modules import Judge, WorldSpec, is_met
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
    next_goals: Floats
    """They differ where the module's goal follows a thing that has moved."""
    rewards: Floats
    met: Bools
    """The goal is met after the step."""
    terminal: Bools
    """Only a success under the dense reward is. A time limit never is."""
    fatal: Bools
    """The world ended the episode here, and not by a success."""
    waits: Floats
    """Further actions after which the episode is known to have met the goal, or infinity."""


class Replay(Ring):
    """A ring of whole episodes."""

    def __init__(
        self,
        spec: WorldSpec,
        settings: ReplaySettings,
        action_size: int,
        judge: Judge | None = None,
        mirror: Mirror | None = None,
    ) -> None:
        """`judge` is the world's, if it has its own rule for when a goal is met."""
        self._spec, self._settings, self._judge = spec, settings, judge or spec.is_met
        self._mirror = mirror if settings.mirror else None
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
        settings = self._settings
        if settings.hindsight:
            episodes, steps, goals, waits = self._in_hindsight(rng, modules)
        else:
            episodes, steps, goals = self.as_played(rng, modules)
            waits = _unknown_waits(len(modules))
        if settings.played_goals:
            kept = rng.random(len(modules)) < settings.played_goals
            modules = np.where(kept, self["pursued"][episodes, steps], modules)
            goals = np.where(kept[:, None], self["aims"][episodes, steps], goals)
            waits[kept] = np.inf
        drawn = replace(self.transitions(episodes, steps, modules, goals), waits=waits)
        if settings.margin and not (self._spec.dense or self._spec.foreign):
            drawn = self._judged_strictly(rng, drawn)
        if self._mirror:
            self._reflect_half(drawn, self._mirror)
        return drawn

    def transitions(self, episodes: Ints, steps: Ints, modules: Ints, goals: Floats) -> Transitions:
        spec = self._spec
        before, after = (self._at("observations", episodes, time) for time in (steps, steps + 1))
        moved = goals + self._drift(episodes, modules, steps, steps + 1)
        met = self._judge(after, modules, moved)
        terminal = met & spec.is_met(before, modules, goals) if spec.dense else np.zeros_like(met)
        rewards = spec.reward(spec.outcome(after, modules), moved, met, terminal)
        rewards += self["curiosity"][episodes, steps]
        fatal = self["lost"][episodes] & (steps + 1 == self["lengths"][episodes])
        actions, waits = self._at("actions", episodes, steps), _unknown_waits(len(steps))
        return Transitions(
            before, actions, after, modules, goals, moved, rewards, met, terminal, fatal, waits
        )

    def as_played(self, rng: np.random.Generator, modules: Ints) -> tuple[Ints, Ints, Floats]:
        """Episodes, steps and goals at which each module really was pursued."""
        places = np.empty_like(modules)
        for module in np.unique(modules):
            rows = modules == module
            places[rows] = rng.choice(np.flatnonzero(self["pursued"] == module), rows.sum())
        episodes, steps = np.divmod(places, self._spec.episode_steps)
        return episodes, steps, self["aims"][episodes, steps]

    def _in_hindsight(
        self, rng: np.random.Generator, modules: Ints
    ) -> tuple[Ints, Ints, Floats, Floats]:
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
        then = self._at("observations", episodes, later)
        outcomes = self._spec.outcome(then, modules)
        future = rng.random(count) < settings.future_goals
        in_hindsight = outcomes - self._drift(episodes, modules, steps, later)
        goals = np.where(future[:, None], in_hindsight, self._at("goals", episodes, steps, modules))
        # An outcome alone need not meet its goal: the hand may have to be clear of it too.
        shown = settings.floors & future & self._spec.is_met(then, modules, outcomes)
        return episodes, steps, goals, np.where(shown, later - steps - 1, np.inf)

    def _judged_strictly(self, rng: np.random.Generator, drawn: Transitions) -> Transitions:
        """Value then rises towards the middle of a goal, and a policy does not rest at its edge."""
        spec, modules = self._spec, drawn.modules
        shares = rng.uniform(1 - self._settings.margin, 1, len(modules))
        outcomes = spec.outcome(drawn.next_observations, modules)
        short = drawn.met & ~is_met(outcomes, drawn.next_goals, shares * spec.tolerances[modules])
        return replace(drawn, met=drawn.met & ~short, rewards=drawn.rewards - short)

    def _drift(self, episodes: Ints, modules: Ints, start: Ints, end: Ints) -> Floats:
        """How far each goal was carried along. A foreign world may just have set another."""
        first, last = (self._at("goals", episodes, steps, modules) for steps in (start, end))
        return (last - first) * (not self._spec.foreign)

    def _reflect_half(self, drawn: Transitions, mirror: Mirror) -> None:
        for observations in (drawn.observations, drawn.next_observations):
            observations[::2] = mirror.observations(observations[::2])
        for goals in (drawn.goals, drawn.next_goals):
            goals[::2] = mirror.goals(goals[::2], self._spec.coordinates[drawn.modules[::2]])
        drawn.actions[::2, : len(mirror.action_signs)] *= mirror.action_signs

    def _at(self, name: str, *indices: Ints) -> Floats:
        """`self[name][indices]`, several times sooner."""
        column: Floats = self[name]
        rows = np.ravel_multi_index(indices, column.shape[:-1])
        return column.reshape(-1, column.shape[-1]).take(rows, axis=0)


def _unknown_waits(count: int) -> Floats:
    return np.full(count, np.inf)
