"""One foreign environment, with the checks that it is a goal environment."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Floats
from curious_agent.settings import Values

KEYS = ("observation", "achieved_goal", "desired_goal")
SUCCESS_KEYS = ("is_success", "success")
MAX_OBSERVATION, MAX_GOAL, MAX_ACTION = 10_000, 256, 256


@contextmanager
def making(id: str) -> Iterator[None]:
    """Turn a wrong id, or a wrong argument for it, into a one-line error."""
    try:
        yield
    except (gymnasium.error.Error, ImportError, TypeError, ValueError) as error:
        raise CuriousError(f"cannot make {id!r}: {' '.join(str(error).split()):.300}") from None


def picture_of(env: gymnasium.Env[Any, Any], id: str) -> NDArray[np.uint8]:
    try:
        return np.array(env.render(), np.uint8)
    except Exception as error:  # Each renderer has errors of its own.
        raise CuriousError(
            f"{id} cannot draw itself: {error!r:.200}. Without a screen, MuJoCo needs MUJOCO_GL=egl"
        ) from None


class ForeignEnv:
    """Its goals and actions are flat here, whatever their own shapes."""

    def __init__(self, id: str, arguments: Values, time_limit: int | None = None) -> None:
        self.id = id
        with making(id):
            self.env = gymnasium.make(id, time_limit, disable_env_checker=True, **arguments)
        observed, self._actions = self._checked_spaces()
        self._goal_shape = observed["achieved_goal"].shape
        self.observation_size, self.goal_size, _ = (spaces.flatdim(observed[key]) for key in KEYS)
        self.bounds = np.column_stack([self._actions.low.ravel(), self._actions.high.ravel()])
        for what, size, limit in (
            ("an observation", self.observation_size, MAX_OBSERVATION),
            ("a goal", self.goal_size, MAX_GOAL),
            ("an action", len(self.bounds), MAX_ACTION),
        ):
            if size > limit:
                raise self.unfit(f"{what} may have {limit:,} numbers, and it has {size:,}")
        self._compute_reward = self.env.get_wrapper_attr("compute_reward")

    def unfit(self, reason: str) -> CuriousError:
        return CuriousError(f"cannot use {self.id}: {reason}")

    def step(self, action: Floats) -> tuple[Values, bool, bool, bool | None]:
        """The observation, whether it is terminated or truncated, and any word on success."""
        shaped = action.reshape(self._actions.shape).astype(self._actions.dtype)
        observation, _, terminated, truncated, info = self.env.step(shaped)
        success = next((bool(info[key]) for key in SUCCESS_KEYS if key in info), None)
        return observation, bool(terminated), bool(truncated), success

    def rewards(self, outcomes: Floats, goals: Floats, at_once: bool) -> Floats:
        """For (B, K) of each: by one call of `compute_reward`, or by one for each row."""
        outcomes, goals = (rows.reshape(-1, *self._goal_shape) for rows in (outcomes, goals))
        if at_once:
            return np.ravel(self._compute_reward(outcomes, goals, {}))
        return np.ravel(
            [self._compute_reward(*pair, {}) for pair in zip(outcomes, goals, strict=True)]
        )

    def _checked_spaces(self) -> tuple[Any, spaces.Box]:
        observed, actions = self.env.observation_space, self.env.action_space
        entries = observed.spaces if isinstance(observed, spaces.Dict) else {}
        missing = [f"`{key}` in a Dict observation" for key in KEYS if key not in entries]
        missing += [] if self.env.has_wrapper_attr("compute_reward") else ["`compute_reward`"]
        if missing:
            raise self.unfit(f"it is no goal environment; it lacks {', '.join(missing)}")
        for key in KEYS:
            if not isinstance(entries[key], spaces.Box | spaces.MultiBinary | spaces.MultiDiscrete):
                raise self.unfit(f"`{key}` must be an array, not a {type(entries[key]).__name__}")
        if entries["achieved_goal"].shape != entries["desired_goal"].shape:
            raise self.unfit("`achieved_goal` and `desired_goal` must have the same shape")
        if not (isinstance(actions, spaces.Box) and np.dtype(actions.dtype).kind == "f"):
            raise self.unfit(f"actions must be continuous, a Box of floats, not {actions}")
        if not actions.is_bounded():
            raise self.unfit("its actions lack finite bounds")
        return entries, actions
