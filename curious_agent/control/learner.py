"""The learner: episodes in, policy out."""

import math

from curious_agent.control.ddpg import DDPG
from curious_agent.control.encoder import Normaliser, encode, input_size
from curious_agent.control.policy import Policy
from curious_agent.control.replay import Replay
from curious_agent.control.settings import LearnerSettings, ReplaySettings
from curious_agent.goals.arrays import Composite, Floats, Stateful, prefixed
from curious_agent.goals.modules import WorldSpec
from curious_agent.goals.rounds import Episodes, random_stream


class Learner(Composite):
    """One M-UVFA actor and critic for all modules, trained by DDPG on hindsight replay."""

    def __init__(
        self, spec: WorldSpec, settings: LearnerSettings, replay: ReplaySettings, seed: int
    ) -> None:
        self._spec, self._settings, self._seed = spec, settings, seed
        self._normaliser = Normaliser(spec.observation_size)
        self._replay = Replay(spec, replay)
        rng = random_stream(seed, "weights", 0)
        self._ddpg = DDPG(input_size(spec), spec.action_size, settings, rng)

    def learn(self, episodes: Episodes, odds: Floats) -> None:
        """Store `episodes`, and train in proportion to their steps on modules drawn by `odds`."""
        self._replay.add(episodes)
        self._normaliser.update(episodes.observations)
        settings, scales = self._settings, self._normaliser.scales()
        rng = random_stream(self._seed, "replay", episodes.round)
        steps = len(episodes.actions) * self._spec.episode_steps
        updates = math.ceil(steps * settings.updates_per_step)
        for done in range(0, updates, settings.target_every):
            batches = min(settings.target_every, updates - done)
            drawn = self._replay.sample(rng, batches * settings.batch_size, odds)
            before, after = (
                encode(self._spec, scales, observations, drawn.modules, drawn.goals)
                for observations in (drawn.observations, drawn.next_observations)
            )
            self._ddpg.train(before, drawn.actions, drawn.rewards, after)

    def policy(self) -> Policy:
        """A copy that further learning leaves alone."""
        scales = prefixed("scales", self._normaliser.scales())
        return Policy(self._spec, scales | self._ddpg.actor_weights())

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"normaliser": self._normaliser, "replay": self._replay, "ddpg": self._ddpg}
