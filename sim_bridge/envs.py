"""Arm scenes as Gymnasium goal environments, batched and single."""

import sys
from typing import Any, SupportsFloat

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from curious_agent.errors import CuriousError, unknown
from curious_agent.goals.arrays import Bools, Floats, Ints
from curious_agent.goals.layout import GRIPPER, Tracked
from curious_agent.goals.modules import WorldSpec, is_met, sparse_reward
from sim_bridge.physics import ACTION_SIZE, DEFAULT_SUBSTEP, ArmPhysics
from sim_bridge.scene import Scene
from sim_bridge.scenes import SCENES

Observation = dict[str, Floats]
Info = dict[str, Any]


class ArmVectorEnv(VectorEnv[Observation, Floats, Any]):
    """Many worlds of one scene. docs/hook.md lists the arguments and the keys of `info`."""

    metadata: Info = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        scene: str | Scene,
        num_envs: int = 1,
        module: str | None = None,
        max_episode_steps: int | None = None,
        substep: float = DEFAULT_SUBSTEP,
        threads: int = 1,
        render_mode: str | None = None,
    ) -> None:
        if render_mode is not None:
            raise CuriousError(f"these environments do not render; got render_mode={render_mode!r}")
        if isinstance(scene, str) and scene not in SCENES:
            raise CuriousError(unknown("scene", scene, SCENES))
        self.scene = SCENES[scene] if isinstance(scene, str) else scene
        self._layout = self.scene.layout
        episode_steps = self.scene.episode_steps if max_episode_steps is None else max_episode_steps
        if min(num_envs, episode_steps) < 1:
            raise CuriousError("num_envs and max_episode_steps must be at least 1")
        self.world_spec = spec = WorldSpec(
            self.scene.agent_modules(), self._layout.size, ACTION_SIZE, episode_steps
        )
        self.hints = self.scene.agent_hints()
        self.physics = ArmPhysics(self.scene, num_envs, substep, threads)
        self.divergences = 0
        """How many episodes have ended because their simulation blew up."""

        self.num_envs = num_envs
        sizes = {"observation": spec.observation_size, "achieved_goal": 3, "desired_goal": 3}
        self.single_observation_space = spaces.Dict(
            {key: spaces.Box(-np.inf, np.inf, (size,)) for key, size in sizes.items()}
        )
        self.single_action_space = spaces.Box(-1.0, 1.0, (ACTION_SIZE,))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

        self._default_module = self._module = spec.index(module or spec.names[-1])
        self._goals = np.zeros((num_envs, len(spec.modules), 3), dtype=np.float32)
        self._elapsed = np.zeros(num_envs, dtype=int)
        self._ended: Bools | None = None

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Start new episodes. `options={"module": NAME}` chooses whose goal is the desired one."""
        super().reset(seed=seed)
        options = options or {}
        for option in options.keys() - {"module"}:
            raise CuriousError(unknown("reset option", option, ["module"]))
        chosen = options.get("module")
        self._module = self.world_spec.index(chosen) if chosen else self._default_module
        self._restart(np.arange(self.num_envs))
        self._ended = np.zeros(self.num_envs, dtype=bool)
        return self._observe(diverged=self._ended.copy())

    def step(self, actions: Floats) -> tuple[Observation, Floats, Bools, Bools, Info]:
        if self._ended is None:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        actions = np.asarray(actions, dtype=float)
        if actions.shape != (self.num_envs, ACTION_SIZE) or not np.isfinite(actions).all():
            raise CuriousError(f"an action must be {ACTION_SIZE} finite numbers for each world")
        restarted = self._ended
        diverged = self.physics.step(actions) & ~restarted
        self.divergences += int(diverged.sum())
        self._elapsed += 1
        if (restarted | diverged).any():
            self._restart(np.flatnonzero(restarted | diverged))
        self._ended = diverged | (self._elapsed >= self.world_spec.episode_steps)
        observation, info = self._observe(diverged)
        reward = sparse_reward(info["is_success"] | restarted)  # A reset is no step: it earns 0.
        return observation, reward, np.zeros_like(diverged), self._ended.copy(), info

    def compute_reward(self, achieved_goal: Floats, desired_goal: Floats, info: Any) -> Floats:
        tolerance = self.world_spec.modules[self._module].tolerance
        return sparse_reward(is_met(np.asarray(achieved_goal), np.asarray(desired_goal), tolerance))

    def tracked(self) -> tuple[tuple[str, ...], Tracked]:
        """The names of the gripper and the objects, and their present state."""
        return (GRIPPER, *self._layout.objects), self.physics.tracked()

    def _restart(self, worlds: Ints) -> None:
        self.physics.reset(worlds, self.scene.draw_starts(self.np_random, len(worlds)))
        observation = self._layout.observation(self.physics.tracked())[worlds]
        outcomes = observation[:, self.world_spec.coordinates]
        self._goals[worlds] = self.scene.draw_goals(self.np_random, outcomes)
        self._elapsed[worlds] = 0

    def _observe(self, diverged: Bools) -> tuple[Observation, Info]:
        state = self._layout.observation(self.physics.tracked())
        achieved = state[:, self.world_spec.coordinates[self._module]]
        desired = self._goals[:, self._module].copy()
        success = is_met(achieved, desired, self.world_spec.tolerances[self._module])
        info = {"is_success": success, "diverged": diverged, "goals": self._goals.copy()}
        info |= {
            f"_{key}": np.ones(self.num_envs, dtype=bool) for key in info
        }  # Gymnasium's masks.
        return {"observation": state, "achieved_goal": achieved, "desired_goal": desired}, info


class ArmEnv(gymnasium.Env[Observation, Floats]):
    """One world of a scene: a batch of one. `gymnasium.make` adds the time limit."""

    def __init__(self, scene: str | Scene, **settings: Any) -> None:
        self.batch = ArmVectorEnv(scene, max_episode_steps=sys.maxsize, **settings)
        self.observation_space = self.batch.single_observation_space
        self.action_space = self.batch.single_action_space

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self.batch.np_random = self.np_random
        observation, info = self.batch.reset(options=options)
        return _first(observation), _first(info)

    def step(self, action: Floats) -> tuple[Observation, SupportsFloat, bool, bool, Info]:
        observation, reward, _, truncated, info = self.batch.step(np.asarray(action)[None])
        return _first(observation), float(reward[0]), False, bool(truncated[0]), _first(info)

    def compute_reward(self, achieved_goal: Floats, desired_goal: Floats, info: Any) -> Floats:
        return self.batch.compute_reward(achieved_goal, desired_goal, info)

    def compute_terminated(self, achieved_goal: Floats, desired_goal: Floats, info: Any) -> bool:
        """Meeting a goal never ends an episode."""
        return False

    def compute_truncated(self, achieved_goal: Floats, desired_goal: Floats, info: Any) -> bool:
        """Only time and divergence cut an episode short, whatever the goal."""
        return False


def _first(batched: Info) -> Info:
    return {key: value[0] for key, value in batched.items() if not key.startswith("_")}
