"""One round of practice: follow the plans, explore, and record what happens."""

import numpy as np

from curious_agent.control.policy import Policy
from curious_agent.control.settings import ExplorationSettings
from curious_agent.goals.arrays import Floats, Ints
from curious_agent.goals.modules import is_met
from curious_agent.goals.rounds import Commands, Episodes, States, Tasks, random_stream


class Rollout:
    def __init__(
        self, policy: Policy, tasks: Tasks, settings: ExplorationSettings, seed: int
    ) -> None:
        self._policy, self._tasks, self._settings = policy, tasks, settings
        self._rng = random_stream(seed, "exploration", tasks.round)
        self._worlds = np.arange(len(tasks.plans))
        self._stages = np.zeros_like(self._worlds)
        self._observations: list[Floats] = []
        self._actions: list[Floats] = []

    def answer(self, states: States) -> Commands | Episodes:
        """The commands for `states` or, if those are the round's last, the finished episodes."""
        self._observations.append(states.observations)
        if states.step == self._policy.spec.episode_steps:
            return self._episodes(states)
        self._hand_over()
        guided = self._rng.random(len(self._worlds)) < self._settings.guidance
        modules, goals = self._aims(np.where(guided, self._stages, -1))
        self._actions.append(
            self._explore(self._policy.actions(states.observations, modules, goals))
        )
        return Commands(states.round, states.step, self._actions[-1])

    def _aims(self, stages: Ints) -> tuple[Ints, Floats]:
        """The module and the present goal of one stage in each world."""
        stage = (self._worlds, stages)
        change = self._observations[-1] - self._observations[0]
        drift = np.einsum("wkd,wd->wk", self._tasks.gains[stage], change)
        return self._tasks.plans[stage], self._tasks.goals[stage] + drift

    def _hand_over(self) -> None:
        """Go on to the next stage where this one is done. There is no going back."""
        spec = self._policy.spec
        modules, goals = self._aims(self._stages)
        tolerances = self._settings.hand_over * spec.tolerances[modules]
        done = is_met(spec.outcome(self._observations[-1], modules), goals, tolerances)
        self._stages = np.minimum(self._stages + done, self._tasks.plans.shape[1] - 1)

    def _explore(self, actions: Floats) -> Floats:
        noisy = (actions + self._rng.normal(0, self._settings.noise, actions.shape)).clip(-1, 1)
        at_random = self._rng.random((len(actions), 1)) < self._settings.random_actions
        noisy = np.where(at_random, self._rng.uniform(-1, 1, actions.shape), noisy)
        return np.where(self._tasks.self_evaluation[:, None], actions, noisy).astype(np.float32)

    def _episodes(self, last: States) -> Episodes:
        sound = ~last.failed
        return Episodes(
            round=last.round,
            observations=np.stack(self._observations, axis=1)[sound],
            actions=np.stack(self._actions, axis=1)[sound],
            goals=last.goals[sound],
            modules=self._tasks.modules[sound],
            self_evaluation=self._tasks.self_evaluation[sound],
        )
