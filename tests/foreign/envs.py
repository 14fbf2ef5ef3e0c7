"""Goal environments as other people write them."""

import gymnasium
import numpy as np
from gymnasium import spaces

ID = "tests.foreign.envs:Slider-v0"


class Slider(gymnasium.Env):
    """A point whose velocity is the action less the middle of its bounds."""

    def __init__(
        self,
        size=2,
        low=10.0,
        high=50.0,
        miss=0,
        key="success",
        ends=False,
        cliff=9.0,
        batches=True,
    ):
        points = spaces.Box(-np.inf, np.inf, (size,), float)
        self.observation_space = spaces.Dict(
            observation=spaces.Box(-np.inf, np.inf, (size + 1,), float),
            achieved_goal=points,
            desired_goal=points,
        )
        self.action_space = spaces.Box(low, high, (size,))
        self.miss, self.key, self.ends, self.cliff = miss, key, ends, cliff
        self.axis = -1 if batches else None

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place, self.goal = self.np_random.uniform(-1, 1, (2, *self.action_space.shape))
        return self.observe(), {}

    def step(self, action):
        space = self.action_space
        assert space.contains(action)
        self.place += 0.4 * ((action - space.low) / (space.high - space.low) - 0.5)
        reward = self.compute_reward(self.place, self.goal, {})
        success = reward > self.miss
        ended = (success and self.ends) or np.abs(self.place).max() > self.cliff
        return self.observe(), reward, ended, False, {self.key: success}

    def observe(self):
        state, goal = np.append(self.place, self.place.sum()), self.goal.copy()
        return {"observation": state, "achieved_goal": self.place.copy(), "desired_goal": goal}

    def compute_reward(self, achieved_goal, desired_goal, info):
        """A goal is a square, and not a disc."""
        return self.miss + (np.abs(achieved_goal - desired_goal).max(axis=self.axis) < 0.15) * 1.0


class Discrete(Slider):
    def __init__(self):
        super().__init__()
        self.action_space = spaces.Discrete(4)


class Unbounded(Slider):
    def __init__(self):
        super().__init__(low=-np.inf)


class NeedsInfo(Slider):
    def compute_reward(self, achieved_goal, desired_goal, info):
        return info["cost"]

    def step(self, action):
        return self.observe(), 0.0, False, False, {"success": False}


gymnasium.register("Slider-v0", Slider, max_episode_steps=20)
gymnasium.register("Endless-v0", Slider, kwargs={"cliff": np.inf})
for kind in (Discrete, Unbounded, NeedsInfo):
    gymnasium.register(f"{kind.__name__}-v0", kind, max_episode_steps=20)
