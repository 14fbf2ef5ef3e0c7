"""One round of practice: follow the plans, explore, and record what happens."""

from collections import defaultdict
from typing import Any

import numpy as np

from curious_agent.control.guide import Aims, Guide
from curious_agent.control.policy import Policy
from curious_agent.control.settings import ExplorationSettings
from curious_agent.goals.arrays import Floats
from curious_agent.goals.rounds import Commands, Episodes, States, Tasks, random_stream


class Rollout:
    def __init__(
        self, policy: Policy, tasks: Tasks, settings: ExplorationSettings, seed: int
    ) -> None:
        self._spec, self._actor = policy.spec, policy.actor()
        self._tasks, self._settings = tasks, settings
        self._rng = random_stream(seed, "exploration", tasks.round)
        self._noise: dict[tuple[int, ...], Floats] = {}
        """The last that was drawn, by shape: HIRO's manager and worker each have their own."""
        self._record: dict[str, list[Any]] = defaultdict(list)

    def answer(self, states: States) -> Commands | Episodes:
        """The commands for `states` or, if those are the round's last, the finished episodes."""
        tasks, observations = self._tasks, states.observations
        self._record["observations"].append(observations)
        self._record["goals"].append(states.goals)
        if states.step == self._spec.episode_steps:
            return self._episodes(states)
        if states.step == 0:
            offsets = tasks.moved(-observations).goals
            hand_over = self._settings.hand_over
            self._guide = Guide(self._spec, tasks.plans, tasks.gains, offsets, hand_over)
        guided = self._rng.random(len(observations)) < self._settings.guidance
        aims = self._guide.aims(observations, states.goals, tasks.self_evaluation | guided)
        actions = self._actor.step(observations, aims, self._explore)
        step = {"actions": actions, "stages": self._guide.stages}
        step |= {"pursued": aims.modules, "aims": aims.goals}
        for name, value in step.items():
            self._record[name].append(value)
        return Commands(states.round, states.step, actions[:, : self._spec.action_size])

    def sub_goals(self, states: States) -> Aims:
        """Where each plan has got to, in the states that were last answered."""
        return self._guide.aims(states.observations, states.goals)

    def _explore(self, means: Floats, log_deviations: Floats | None) -> Floats:
        """A stochastic actor brings its own noise."""
        normal = self._rng.standard_normal(means.shape)
        if log_deviations is None:
            if (before := self._noise.get(means.shape)) is not None:
                kept = self._settings.persistence
                normal = kept * before + (1 - kept**2) ** 0.5 * normal
            self._noise[means.shape] = normal
            noisy = (np.tanh(means) + self._settings.noise * normal).clip(-1, 1)
        else:
            noisy = np.tanh(means + np.exp(log_deviations) * normal)
        at_random = self._rng.random((len(means), 1)) < self._settings.random_actions
        noisy = np.where(at_random, self._rng.uniform(-1, 1, means.shape), noisy)
        return np.where(self._tasks.self_evaluation[:, None], np.tanh(means), noisy).astype("f")

    def _episodes(self, last: States) -> Episodes:
        fields = {name: np.stack(steps, axis=1) for name, steps in self._record.items()}
        fields |= {
            "plans": self._tasks.plans,
            "self_evaluation": self._tasks.self_evaluation,
            "lengths": -(-last.elapsed // self._spec.hold),
            "succeeded": last.succeeded,
            "lost": last.lost,
        }
        kept = {name: rows[~last.failed] for name, rows in fields.items()}
        return Episodes(
            last.round, int(last.elapsed.sum()), diverged=int(last.failed.sum()), **kept
        )
