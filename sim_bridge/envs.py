"""What all our Gymnasium goal environments share. docs/environments.md is their manual."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, SupportsFloat

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import load_env_creator
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from curious_agent.errors import CuriousError, unknown
from curious_agent.goals.arrays import Bools, Floats, Ints
from curious_agent.goals.mirror import Mirror
from curious_agent.goals.modules import Hint, WorldSpec, distance, is_met

Observation = dict[str, Floats]
Info = dict[str, Any]
OPTIONS = ("module", "endless", "trained_steps")


class GoalVectorEnv(VectorEnv[Observation, Floats, Any], ABC):
    """Many worlds of one scene. Each episode offers a goal to every module, and judges one."""

    hints: tuple[Hint, ...]
    mirror: Mirror | None = None
    success_steps = 1
    """For how many steps in a row the goal must be met."""

    def __init__(
        self,
        spec: WorldSpec,
        num_envs: int,
        module: str,
        autoreset: bool = True,
        render_mode: str | None = None,
    ) -> None:
        if render_mode is not None:
            raise CuriousError(f"these environments do not render; got render_mode={render_mode!r}")
        if min(num_envs, spec.episode_steps) < 1:
            raise CuriousError("num_envs and max_episode_steps must be at least 1")
        self.world_spec, self.num_envs, self._autoreset = spec, num_envs, autoreset
        mode = AutoresetMode.NEXT_STEP if autoreset else AutoresetMode.DISABLED
        self.metadata = {"autoreset_mode": mode}
        self.divergences = 0
        """How many episodes have ended because their simulation blew up."""

        sizes = dict.fromkeys(("achieved_goal", "desired_goal"), spec.goal_size)
        sizes["observation"] = spec.observation_size
        self.single_observation_space = spaces.Dict(
            {key: spaces.Box(-np.inf, np.inf, (size,)) for key, size in sizes.items()}
        )
        self.single_action_space = spaces.Box(-1.0, 1.0, (spec.action_size,))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

        self._default_module = module
        self._modules = np.full(num_envs, spec.index(self._default_module))
        self._goals = np.zeros((num_envs, len(spec.modules), spec.goal_size), dtype=np.float32)
        self._elapsed, self._streak = np.zeros((2, num_envs), dtype=int)
        self._ended: Bools | None = None

    @abstractmethod
    def poses(self) -> dict[str, Floats]:
        """Of each thing in the first world: x, y, z in m, then a quaternion w, x, y, z."""

    @abstractmethod
    def score(self, rates: Iterable[float]) -> float:
        """What a target is compared with, given each module's success rate."""

    @abstractmethod
    def _start(self, worlds: Ints) -> Floats:
        """Give `worlds` a fresh state. Returns their goals, (len(worlds), N, K)."""

    @abstractmethod
    def _advance(self, actions: Floats, running: Bools) -> Bools:
        """Take a step in the running worlds. Returns which diverged."""

    @abstractmethod
    def _state(self) -> Floats:
        """(W, D)."""

    def _offered(self, state: Floats) -> Floats:
        """(W, N, K): each module's goal in `state`."""
        return self._goals.copy()

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        options = options or {}
        for option in options.keys() - OPTIONS:
            raise CuriousError(unknown("reset option", option, OPTIONS))
        names = np.atleast_1d(options.get("module", self._default_module))
        self._modules[:] = [self.world_spec.index(str(name)) for name in names]
        self._terminates = self.world_spec.ends_on_success and not options.get("endless")
        self.trained_steps: int = options.get("trained_steps", 0)
        self._restart(np.arange(self.num_envs))
        self._ended = np.zeros(self.num_envs, dtype=bool)
        observation, offered = self._observe()
        return observation, self._info(observation, offered, diverged=self._ended.copy())

    def step(self, actions: Floats) -> tuple[Observation, Floats, Bools, Bools, Info]:
        if self._ended is None:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        actions, size = np.asarray(actions, dtype=float), self.world_spec.action_size
        if actions.shape != (self.num_envs, size) or not np.isfinite(actions).all():
            raise CuriousError(f"an action must be {size} finite numbers for each world")
        running = ~self._ended
        diverged = self._advance(actions.clip(-1, 1), running) & running
        self.divergences += int(diverged.sum())
        self._elapsed += running
        restarting = diverged | (self._ended & self._autoreset)
        if restarting.any():
            self._restart(np.flatnonzero(restarting))

        observation, offered = self._observe()
        outcomes, goals = observation["achieved_goal"], observation["desired_goal"]
        met = self.world_spec.is_met(observation["observation"], self._modules, goals)
        self._streak = np.where(running, (self._streak + 1) * met, self._streak)
        info = self._info(observation, offered, diverged)
        terminated = info["is_success"] & self._terminates
        truncated = diverged | (self._elapsed >= self.world_spec.episode_steps)
        self._ended = terminated | truncated | (self._ended & ~restarting)
        rewards = self.world_spec.reward(outcomes, goals, met, info["is_success"])
        return observation, rewards * running, terminated, truncated, info  # A reset earns 0.

    def compute_reward(self, achieved_goal: Floats, desired_goal: Floats, info: Any) -> Floats:
        """For the first world's module. A dense reward leaves out the bonus for success."""
        module = self.world_spec.modules[self._modules[0]]
        outcomes, goals = np.asarray(achieved_goal), np.asarray(desired_goal)
        met = is_met(outcomes, goals, module.tolerance)
        if module.clearance:
            met &= distance(_grippers(info), goals) >= module.clearance
        return self.world_spec.reward(outcomes, goals, met, np.zeros_like(met))

    def _restart(self, worlds: Ints) -> None:
        self._goals[worlds] = self._start(worlds)
        self._elapsed[worlds] = self._streak[worlds] = 0

    def _observe(self) -> tuple[Observation, Floats]:
        """With each module's goal."""
        state = self._state()
        offered = self._offered(state)
        observation = {
            "observation": state,
            "achieved_goal": self.world_spec.outcome(state, self._modules),
            "desired_goal": offered[np.arange(self.num_envs), self._modules],
        }
        return observation, offered

    def _info(self, observation: Observation, offered: Floats, diverged: Bools) -> Info:
        success = self._streak >= self.success_steps
        info = {"is_success": success, "diverged": diverged, "goals": offered}
        for hand in {module.hand for module in self.world_spec.modules if module.hand}:
            info["gripper"] = observation["observation"][:, hand]
        return info | {f"_{key}": np.ones_like(success) for key in info}  # Gymnasium's masks.


class GoalEnv(gymnasium.Env[Observation, Floats]):
    """One world: a batch of one. `gymnasium.make` adds the time limit."""

    def __init__(self, batch: str, **settings: Any) -> None:
        """`batch` is the entry point of a `GoalVectorEnv`."""
        make: Any = load_env_creator(batch)
        self.batch: GoalVectorEnv = make(max_episode_steps=sys.maxsize, **settings)
        self.observation_space = self.batch.single_observation_space
        self.action_space = self.batch.single_action_space
        self.compute_reward = self.batch.compute_reward

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self.batch.np_random = self.np_random
        observation, info = self.batch.reset(options=options)
        return _first(observation), _first(info)

    def step(self, action: Floats) -> tuple[Observation, SupportsFloat, bool, bool, Info]:
        observation, reward, ended, cut, info = self.batch.step(np.asarray(action)[None])
        return _first(observation), float(reward[0]), bool(ended[0]), bool(cut[0]), _first(info)

    def compute_terminated(self, achieved_goal: Floats, desired_goal: Floats, info: Any) -> bool:
        return bool(self.batch.world_spec.ends_on_success and info["is_success"])

    def compute_truncated(self, achieved_goal: Floats, desired_goal: Floats, info: Any) -> bool:
        """Only time and divergence cut an episode short, whatever the goal."""
        return False


def _grippers(info: Any) -> Floats:
    """From the info of a step, or from a sequence of them."""
    try:
        return np.array(info["gripper"] if isinstance(info, dict) else [i["gripper"] for i in info])
    except (KeyError, TypeError):
        raise CuriousError(
            "this module's reward depends on where the gripper is, so it needs the step's info"
        ) from None


def _first(batched: Info) -> Info:
    return {key: value[0] for key, value in batched.items() if not key.startswith("_")}
