"""Tiny environments, as `tests.curiosity.envs:NAME`."""

import gymnasium
import numpy as np
from gymnasium import spaces


class Counter(gymnasium.Env):
    """Shows its episode, its step and the last action, always in the same array.

    Odd episodes terminate after three steps; the others meet the time limit of four.
    """

    observation_space, action_space = spaces.Box(-1, 1e6, (3,)), spaces.Discrete(2, start=5)

    def __init__(self, pay=1.0):
        self.state, self.pay = np.array([-1, 0, 0], np.float32), float(pay)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state[:] = self.state[0] + 1, 0, 0
        return self.state, {}

    def step(self, action):
        self.state[1:] = self.state[1] + 1, action
        terminated = bool(self.state[0] % 2 and self.state[1] == 3)
        return self.state, self.pay * (action == 6), terminated, False, {}


class Lamp(gymnasium.Env):
    """One half of a picture is lit, and naming it pays 1."""

    observation_space, action_space = spaces.Box(0, 255, (36, 40, 1), np.uint8), spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.side, picture = self.np_random.integers(2), np.zeros((36, 40, 1), np.uint8)
        picture[:, 20 * self.side : 20 * self.side + 20] = 255
        return picture, {}

    def step(self, action):
        reward = float(action == self.side)
        return self.reset()[0], reward, False, False, {}


gymnasium.register("Counter-v0", Counter, max_episode_steps=4)
gymnasium.register("Lamp-v0", Lamp, max_episode_steps=10)
