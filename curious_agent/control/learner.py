"""The learner: episodes in, policy out."""

import math

import numpy as np
import torch

from curious_agent.control.actor_critic import ActorCritic, Batch
from curious_agent.control.ddpg import DDPG
from curious_agent.control.encoder import Encoder, input_size
from curious_agent.control.policy import Policy
from curious_agent.control.replay import Replay, Transitions
from curious_agent.control.sac import SAC
from curious_agent.control.settings import LearnerSettings, ReplaySettings
from curious_agent.goals.arrays import Arrays, Composite, Floats, Ints, Stateful, prefixed
from curious_agent.goals.mirror import Mirror
from curious_agent.goals.modules import Judge, WorldSpec
from curious_agent.goals.rounds import Episodes, Progress, random_stream
from curious_agent.neural.devices import CPU
from curious_agent.neural.normaliser import Normaliser

RECENT_EPISODES = 256
"""A setback takes about this many to show, so they are from after its cause."""


class Learner(Composite):
    """Trains its experts: one M-UVFA for all modules, or an actor and critic for each."""

    def __init__(
        self,
        spec: WorldSpec,
        settings: LearnerSettings,
        replay: ReplaySettings,
        seed: int,
        judge: Judge | None = None,
        mirror: Mirror | None = None,
        device: torch.device = CPU,
    ) -> None:
        self._spec, self._settings, self._seed = spec, settings, seed
        self._normaliser = Normaliser(spec.observation_size)
        chosen, recorded = self._action_sizes()
        self._replay = Replay(spec, replay, recorded, judge, mirror)
        algorithm = SAC if settings.algorithm == "sac" else DDPG
        rng = random_stream(seed, "weights", 0)
        self._experts: list[ActorCritic] = [
            algorithm(input_size(spec), chosen, settings, rng, device)
            for _ in range(len(spec.modules) if settings.networks == "per-module" else 1)
        ]

    def learn(self, episodes: Episodes, progress: Progress) -> None:
        """Store `episodes`, and train in proportion to their steps on modules drawn by the odds."""
        self._replay.store(episodes, progress.curiosity)
        self._replay.forget(progress.setbacks, keep=RECENT_EPISODES)
        self._normaliser.update(episodes.seen)
        settings, rng = self._settings, random_stream(self._seed, "replay", episodes.round)
        updates = math.ceil(episodes.lengths.sum() * settings.updates_per_action)
        odds = (progress.odds + 1e-12) * self._replay.replayable()
        for done in range(0, updates, settings.target_every):
            count = min(settings.target_every, updates - done) * settings.batch_size
            self._train(rng, self._modules(rng, count, odds / odds.sum()))

    def policy(self) -> Policy:
        """A copy that further learning leaves alone."""
        return Policy(self._spec, prefixed("scales", self._scales()) | self._weights())

    def _scales(self) -> Arrays:
        return self._normaliser.scales() | {
            "offsets": np.array([self._settings.offset_weight], "f")
        }

    def _modules(self, rng: np.random.Generator, count: int, odds: Floats) -> Ints:
        """For one call of `train`. Where each has its own networks, they are all the same."""
        return np.resize(
            rng.choice(len(odds), count if len(self._experts) == 1 else 1, p=odds), count
        )

    def _train(self, rng: np.random.Generator, modules: Ints) -> None:
        batch = self._encoded(self._replay.sample(rng, modules))
        self._experts[modules[0] % len(self._experts)].train(batch, rng)

    def _encoded(self, drawn: Transitions) -> Batch:
        encode = Encoder(self._spec, self._scales(), drawn.modules)
        discount = self._settings.discount
        before = encode(drawn.observations, drawn.goals)
        after = encode(drawn.next_observations, drawn.next_goals)
        # A lost episode keeps its last reward for ever, so that losing is no way out of the -1s.
        rewards = drawn.rewards / np.where(drawn.fatal, 1 - discount, 1)
        floors = (discount**drawn.waits - 1) / (1 - discount)
        terminal = drawn.terminal | drawn.fatal
        return Batch(before, drawn.actions, rewards, after, drawn.met, terminal, floors)

    def _action_sizes(self) -> tuple[int, int]:
        """Of what the experts choose, and of what an episode records."""
        return self._spec.action_size, self._spec.action_size

    def _weights(self) -> Arrays:
        return prefixed("actor", expert_weights(self._experts))

    @property
    def parts(self) -> dict[str, Stateful]:
        experts = {f"expert{index}": expert for index, expert in enumerate(self._experts)}
        return {"normaliser": self._normaliser, "replay": self._replay, **experts}


def expert_weights(experts: list[ActorCritic]) -> Arrays:
    """Named as `Experts` expects."""
    weights: Arrays = {}
    for index, expert in enumerate(experts):
        weights |= prefixed(str(index), expert.actor_weights())
    return weights
