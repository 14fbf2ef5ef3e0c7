"""From a Gymnasium id to the vector environment that `explore` plays in."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

import gymnasium
import numpy as np
import torch
from gymnasium import spaces, wrappers
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from curious_agent.curiosity.spaces import is_picture
from curious_agent.errors import needing
from curious_agent.foreign.env import making
from curious_agent.neural.devices import limited_threads
from curious_agent.runs.exploration import Envs
from curious_agent.runs.explore_config import ExploreConfig

ATARI = "ALE/"
FRAME_SKIP = 4


@contextmanager
def game(config: ExploreConfig, count: int) -> Iterator[Envs]:
    """`count` copies. Inside, torch has as many threads as suit them."""
    with making(config.world):
        if config.world.startswith(ATARI):
            envs = _atari(config, count)
        else:
            makers = [partial(_one, config)] * count
            envs = SyncVectorEnv(makers, copy=False, autoreset_mode=AutoresetMode.SAME_STEP)
    usual = torch.get_num_threads() if is_picture(envs.single_observation_space) else 1
    with closing(envs), limited_threads(config.threads or usual):
        yield envs


def _atari(config: ExploreConfig, count: int) -> Envs:
    """84 x 84 grey frames in stacks of 4. An episode is a whole game, with its true score."""
    with needing("atari"):
        from ale_py import AtariVectorEnv

    usual, sticky = gymnasium.spec(config.world).kwargs, config.sticky_actions
    limit = {"max_num_frames_per_episode": FRAME_SKIP * n} if (n := config.episode_steps) else {}
    arguments: dict[str, Any] = limit | config.arguments
    return AtariVectorEnv(
        usual["game"],
        count,
        num_threads=min(config.threads or torch.get_num_threads(), count),
        repeat_action_probability=usual["repeat_action_probability"] if sticky is None else sticky,
        autoreset_mode=AutoresetMode.SAME_STEP,
        reward_clipping=False,
        episodic_life=False,
        **arguments,
    )


def _one(config: ExploreConfig) -> gymnasium.Env[Any, Any]:
    """Its observation is a Box. Text in a Dict, such as MiniGrid's mission, is left out."""
    arguments: dict[str, Any] = config.arguments
    env = gymnasium.make(config.world, config.episode_steps, disable_env_checker=True, **arguments)
    if config.sticky_actions:
        env = wrappers.StickyAction(env, config.sticky_actions)
    if isinstance(seen := env.observation_space, spaces.Dict):
        env = wrappers.FilterObservation(env, [k for k, v in seen.items() if v.dtype != str])
    env = env if isinstance(seen, spaces.Box) else wrappers.FlattenObservation(env)
    # If it reuses its array, the reset would overwrite an episode's last observation.
    return wrappers.TransformObservation(env, np.copy, None)
