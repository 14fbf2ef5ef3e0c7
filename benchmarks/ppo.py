"""`explore` beside Stable-Baselines3, in turn, in one process."""

import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean, median
from types import SimpleNamespace
from typing import Any

import click
import numpy as np

import curious_agent
from benchmarks.trial import Seeds, trial
from curious_agent.runs.explore_config import ExploreConfig, resolve_exploring

GAME, ROUNDS = "ALE/SpaceInvaders-v5", 6
SOLVED, MOST_STEPS = {"CartPole-v1": 475, "Pendulum-v1": -200}, 100_000


def atari(folder: Path, seeds: Seeds) -> None:
    """Steps a second over whole rounds, after the first."""
    config = resolve_exploring({"world": GAME}, pictures=True)
    # The peer goes first, since `explore` changes how the process keeps its memory.
    peer = {"extrinsic": _their_speed(config, False), "bayesian": _their_speed(config, True)}
    for reward, theirs in peer.items():
        ours = _our_speed(folder, config, reward)
        click.echo(
            f"{reward}: {ours:.0f} steps/s, {ours / theirs:.1f} times {theirs:.0f} (target: 2)"
        )
    memory = trial(folder, f"explore {GAME} --steps 10240", seeds[0]).memory
    click.echo(f"atari: a peak of {max(used for _, used in memory):.0f} MB (target: 2,000)")


def classics(folder: Path, seeds: Seeds) -> None:
    """Steps until the last 20 training episodes have the score that counts as solved."""
    for world, target in SOLVED.items():
        config = resolve_exploring({"world": world, "reward": "extrinsic"})
        command = f"explore {world} --reward extrinsic --target {target} --steps {MOST_STEPS}"
        results = {
            "ours": [trial(folder, command, seed).steps for seed in seeds],
            "theirs, with our settings": [_their_steps(config, seed, True) for seed in seeds],
            "theirs, with its own": [_their_steps(config, seed, False) for seed in seeds],
        }
        for name, steps in results.items():
            click.echo(f"{world}, {name}: median {median(steps):,} of {steps}")


def _our_speed(folder: Path, config: ExploreConfig, reward: str) -> float:
    statuses: list[Any] = []
    out, steps = folder / f"atari-{time.time_ns()}", ROUNDS * config.worlds * config.ppo.steps
    curious_agent.explore(GAME, reward=reward, out=out, steps=steps, watch=statuses.append)
    first, last = statuses[1], statuses[-1]
    return float((last.steps - first.steps) / (last.seconds - first.seconds))


def _their_speed(config: ExploreConfig, curious: bool) -> float:
    """With its own Atari wrappers, in one process and in several, whichever is quicker."""
    from stable_baselines3.common.env_util import make_atari_env
    from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecFrameStack

    speeds = []
    for kind in (DummyVecEnv, SubprocVecEnv):
        raw = {"frameskip": 1}  # The wrapper skips.
        envs = make_atari_env(f"ale_py:{GAME}", config.worlds, 0, env_kwargs=raw, vec_env_cls=kind)
        model = _their_ppo("CnnPolicy", VecFrameStack(envs, 4), config, seed=0)
        curiosity = import_module("examples.sb3_bonus").Curiosity(_icm(model)) if curious else None
        steps = config.worlds * config.ppo.steps
        model.learn(steps, curiosity)
        start = time.monotonic()
        model.learn((ROUNDS - 1) * steps, curiosity, reset_num_timesteps=False)
        speeds.append((ROUNDS - 1) * steps / (time.monotonic() - start))
        envs.close()
    return max(speeds)


def _icm(model: Any) -> Callable[..., Any]:
    """RLeXplore's if it is there: `pip install --no-deps rllte-core`, and what that imports."""
    import torch

    if not find_spec("rllte"):
        click.echo("  with our ICM, since RLeXplore is not installed")
        return curious_agent.ICM(model.observation_space, model.action_space)
    spaces = {"observation_space": model.observation_space, "action_space": model.action_space}
    envs = SimpleNamespace(num_envs=model.n_envs, **spaces)
    envs.unwrapped = envs
    icm = import_module("rllte.xplore.reward").ICM(envs, "cpu")

    def bonus(before: Any, actions: Any, after: Any) -> Any:
        samples = {"observations": before, "actions": actions, "next_observations": after}
        samples |= dict.fromkeys(("rewards", "terminateds", "truncateds"), np.zeros(actions.shape))
        return icm.compute({k: torch.as_tensor(v).float() for k, v in samples.items()}).numpy()

    return bonus


def _their_steps(config: ExploreConfig, seed: int, like_ours: bool) -> int:
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.vec_env import VecNormalize

    from curious_agent.neural.devices import limited_threads

    envs = make_vec_env(config.world, config.worlds if like_ours else 1, seed)
    if like_ours:
        model = _their_ppo("MlpPolicy", VecNormalize(envs, gamma=config.ppo.discount), config, seed)
    else:
        model = PPO("MlpPolicy", envs, seed=seed, device="cpu")
    scores: list[float] = []
    with limited_threads(1):
        while model.num_timesteps < MOST_STEPS:
            model.learn(1, reset_num_timesteps=False)  # One round.
            scores = [episode["r"] for episode in model.ep_info_buffer][-config.window :]
            if len(scores) == config.window and fmean(scores) >= SOLVED[config.world]:
                break
    return int(model.num_timesteps)


def _their_ppo(network: str, envs: Any, config: ExploreConfig, seed: int) -> Any:
    from stable_baselines3 import PPO

    ours = config.ppo
    return PPO(
        network,
        envs,
        learning_rate=ours.learning_rate,
        n_steps=ours.steps,
        batch_size=ours.batch_size,
        n_epochs=ours.epochs,
        gamma=ours.discount,
        gae_lambda=ours.trace,
        clip_range=ours.clip,
        ent_coef=ours.entropy_weight,
        vf_coef=ours.value_weight,
        seed=seed,
        device="cpu",
    )
