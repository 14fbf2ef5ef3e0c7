"""Bayesian surprise as a bonus for Stable-Baselines3's PPO."""

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env

from curious_agent import BayesianSurprise


class Curiosity(BaseCallback):
    """Adds a bonus to the rewards of each rollout, before PPO learns from it."""

    def __init__(self, bonus, weight=0.1):
        super().__init__()
        self.bonus, self.weight, self.steps = bonus, weight, []

    def _on_step(self):
        # Where an episode has ended, `new_obs` is already the start of the next.
        pairs = zip(self.locals["infos"], self.locals["new_obs"], strict=True)
        after = [info.get("terminal_observation", observation) for info, observation in pairs]
        self.steps.append((self.locals["clipped_actions"], after))
        return True

    def _on_rollout_end(self):
        buffer = self.model.rollout_buffer
        actions, after = map(np.array, zip(*self.steps, strict=True))
        buffer.rewards += self.weight * self.bonus(buffer.observations, actions, after)
        buffer.compute_returns_and_advantage(self.locals["values"], self.locals["dones"])
        self.steps.clear()


if __name__ == "__main__":
    envs = make_vec_env("Acrobot-v1", n_envs=8, seed=0)
    bonus = BayesianSurprise(envs.observation_space, envs.action_space)
    model = PPO("MlpPolicy", envs, n_steps=128, batch_size=256, seed=0, verbose=1)
    model.learn(5000, callback=Curiosity(bonus))
