"""Stable-Baselines3 or SBX with HER. It runs in the peers' environment, and knows nothing of ours.

`python peer.py FUNCTION JSON` calls a function with those arguments, and prints its result as JSON.
"""

import json
import sys
import time
import timeit
from importlib import import_module
from statistics import fmean
from typing import Any

STARTED = time.monotonic()
WORLDS, STEPS_A_ROUND = 4, 50
"""Each world plays an episode, and then come the updates."""


def _model(library: str, world: str, seed: int, algorithm: str, **settings: Any) -> Any:
    import numpy as np
    from stable_baselines3 import HerReplayBuffer
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.noise import NormalActionNoise
    from stable_baselines3.common.vec_env import VecNormalize

    envs = VecNormalize(
        make_vec_env(f"gymnasium_robotics:{world}", WORLDS, seed), norm_reward=False
    )
    if algorithm in ("DDPG", "TD3"):
        settings["action_noise"] = NormalActionNoise(np.zeros(4), np.full(4, 0.3))
    return getattr(import_module(library), algorithm)(
        "MultiInputPolicy",
        envs,
        replay_buffer_class=HerReplayBuffer,
        learning_starts=2000,
        train_freq=STEPS_A_ROUND,
        seed=seed,
        device="cpu",
        **settings,
    )


def _success(model: Any, world: str, episodes: int) -> float:
    """Without noise, on fresh goals."""
    import gymnasium

    env, successes = gymnasium.make(world), []
    for _ in range(episodes):
        observation, ended = env.reset()[0], False
        while not ended:
            action = model.predict(model.env.normalize_obs(observation), deterministic=True)[0]
            observation, _, _, ended, info = env.step(action)
        successes.append(info["is_success"])
    return fmean(successes)


def learn(
    world: str, seconds: float, target: float, threads: int, **model_settings: Any
) -> dict[str, Any]:
    """It pays for a test only while half of its noisy episodes succeed, and after 10% more time."""
    import torch

    torch.set_num_threads(threads)
    model, tested, success = _model(world=world, **model_settings), 0.0, 0.0
    while success < target and (now := time.monotonic() - STARTED) < seconds:
        model.learn(10 * WORLDS * STEPS_A_ROUND, reset_num_timesteps=False)
        if fmean(model.ep_success_buffer) >= 0.5 and now >= 1.1 * tested:
            tested = now
            if _success(model, world, 20) >= target:
                success = _success(model, world, 200)
    result = {"seconds": time.monotonic() - STARTED, "steps": model.num_timesteps}
    met = success >= target
    return result | {"met": met, "success": success if met else _success(model, world, 200)}


def speeds(updates: int, batch_size: int, **model_settings: Any) -> dict[str, float]:
    """Updates a second, with sampling and in calls of `updates`; and seconds for one action."""
    model = _model(batch_size=batch_size, gradient_steps=updates, **model_settings)
    model.learn(4000)  # Fills replay, and compiles.
    observation = {key: rows[0] for key, rows in model.env.reset().items()}
    update = min(timeit.repeat(lambda: model.train(updates, batch_size), number=1, repeat=5))
    action = min(
        timeit.repeat(lambda: model.predict(observation, None, None, True), number=20, repeat=100)
    )
    return {"updates": updates / update, "action": action / 20}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](**json.loads(sys.argv[2]))))
