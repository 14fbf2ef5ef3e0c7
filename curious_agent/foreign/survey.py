"""What an agent must know of a foreign environment, found out in some random play."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import BaseModel

from curious_agent.errors import CuriousError
from curious_agent.foreign.env import KEYS, ForeignEnv
from curious_agent.foreign.settings import SliceModule
from curious_agent.goals.arrays import Bools, Floats
from curious_agent.goals.modules import distance

OWN_MODULE, EFFECTOR = "goal", "effector"
EPISODES = 12
MAX_EPISODE_STEPS = 10_000
PROBES = 64
"""Pairs of an outcome and a goal that `compute_reward` is tried on."""
EFFECTOR_RANGE = 10
"""Tolerances. An effector is no further than this from the outcome, as a rule."""


class Survey(BaseModel):
    """A run keeps it, as it does a scene."""

    episode_steps: int
    success_reward: float
    """0 or 1. A miss earns 1 less."""
    rewards_at_once: bool
    """`compute_reward` takes a batch."""
    tolerance: float
    """About how near a goal counts as met. It sets scales; rewards are the environment's own."""
    modules: dict[str, SliceModule]
    """Beside the environment's own. Each has its `low` and `high`."""
    scored: int
    """A target is about this many modules, from the first on."""


class Play(NamedTuple):
    """An episode, (T + 1, ...)."""

    observations: Floats
    outcomes: Floats
    goals: Floats


def survey(env: ForeignEnv, declared: dict[str, SliceModule]) -> Survey:
    if OWN_MODULE in declared:
        raise CuriousError(
            f"modules.{OWN_MODULE}: that is the environment's own; choose another name"
        )
    plays, steps = _random_play(env)
    observations, outcomes, goals = map(np.concatenate, zip(*plays, strict=True))
    rng = np.random.default_rng(0)
    outcomes, goals = (rng.choice(rows, PROBES) for rows in (outcomes, goals))
    success_reward, missed, at_once = _reward_rule(env, outcomes, goals)
    tolerance = _tolerance(env, outcomes[missed], goals[missed], success_reward)
    modules = dict(sorted(declared.items())) or _effector(plays, tolerance)
    return Survey(
        episode_steps=steps,
        success_reward=success_reward,
        rewards_at_once=at_once,
        tolerance=tolerance,
        modules={name: _with_range(name, each, observations) for name, each in modules.items()},
        scored=1 + len(declared),
    )


def _random_play(env: ForeignEnv) -> tuple[list[Play], int]:
    """Some episodes, and the time limit."""
    rng, reports, (low, high) = np.random.default_rng(0), False, env.bounds.T
    plays: list[Play] = []
    limit = env.env.spec and env.env.spec.max_episode_steps
    if limit and limit > MAX_EPISODE_STEPS:
        raise env.unfit(f"an episode may have {MAX_EPISODE_STEPS:,} steps; set scene.episode_steps")
    while len(plays) < EPISODES:
        rows = [_flat(env.env.reset(seed=len(plays))[0])]
        for _ in range(MAX_EPISODE_STEPS):
            observation, terminated, truncated, success = env.step(rng.uniform(low, high))
            rows.append(_flat(observation))
            reports |= success is not None
            if terminated or truncated:
                break
        else:
            break
        if truncated and not limit:  # It keeps its own time.
            limit = len(rows) - 1
        plays.append(Play(*map(np.array, zip(*rows, strict=True))))
    if not (limit and plays):
        raise env.unfit("its episodes have no time limit; set scene.episode_steps")
    if not reports:
        raise env.unfit("the info of its steps lacks `is_success` or `success`")
    if not all(np.isfinite(rows).all() for play in plays for rows in play):
        raise env.unfit("it gives observations that are not finite")
    return plays, limit


def _flat(observation: dict[str, Floats]) -> list[Floats]:
    return [np.array(observation[key], dtype=np.float32).ravel() for key in KEYS]


def _reward_rule(env: ForeignEnv, outcomes: Floats, goals: Floats) -> tuple[float, Bools, bool]:
    """The reward of a success, which of these pairs miss it, and whether a batch works."""
    pairs = np.vstack([goals, outcomes]), np.vstack([goals, goals])
    try:
        rewards = env.rewards(*pairs, at_once=False)
    except KeyError as error:
        raise env.unfit(
            f"compute_reward needs info[{error}], which a goal chosen in hindsight does not have"
        ) from None
    best, hits, others = float(rewards[0]), rewards[: len(goals)], rewards[len(goals) :]
    if best not in (0, 1) or (hits != best).any() or not np.isin(others, (best - 1, best)).all():
        found = np.unique(rewards.round(2))[:4].tolist()
        raise env.unfit(f"it lacks a sparse reward, -1 and 0 or else 0 and 1; it gave {found}")
    if (others == best).all():
        raise env.unfit("compute_reward takes every goal for met")
    try:
        at_once = np.array_equal(env.rewards(*pairs, at_once=True), rewards)
    except Exception:  # One that was written for a single goal may fail in any way.
        at_once = False
    return best, others != best, at_once


def _tolerance(env: ForeignEnv, outcomes: Floats, goals: Floats, success_reward: float) -> float:
    """Where the reward changes on the way from each goal to an outcome that misses it."""
    shares, step = np.full((len(goals), 1), 0.5, dtype=np.float32), 0.5
    while (step := step / 2) > 1e-3:
        met = env.rewards(goals + shares * (outcomes - goals), goals, False) == success_reward
        shares += np.where(met, step, -step)[:, None]
    return float(np.median(shares[:, 0] * distance(outcomes, goals)))


def _effector(plays: list[Play], tolerance: float) -> dict[str, SliceModule]:
    """Where random play mostly leaves the outcome alone: the nearest slice that it does move."""
    size = plays[0].outcomes.shape[1]

    def moves(points: Floats) -> Bools:
        return np.asarray((distance(points, points[0]) > tolerance).any(axis=0))

    if size > plays[0].observations.shape[1] or np.mean([moves(p.outcomes) for p in plays]) >= 0.5:
        return {}
    slices = [sliding_window_view(play.observations, size, axis=1) for play in plays]
    gaps = [
        distance(each, p.outcomes[:, None]).mean(0) for each, p in zip(slices, plays, strict=True)
    ]
    lively = np.mean([moves(each) for each in slices], axis=0) > 0.5
    nearness = np.where(lively, np.median(gaps, axis=0), np.inf)
    if nearness.min() > EFFECTOR_RANGE * tolerance:
        return {}
    start = int(nearness.argmin())
    return {EFFECTOR: SliceModule(slice=(start, start + size), tolerance=tolerance)}


def _with_range(name: str, module: SliceModule, observations: Floats) -> SliceModule:
    if module.slice[1] > observations.shape[1]:
        raise CuriousError(
            f"modules.{name}.slice: the observation has only {observations.shape[1]} numbers"
        )
    visited = observations[:, slice(*module.slice)]
    box = {"low": visited.min(axis=0).tolist(), "high": visited.max(axis=0).tolist()}
    return module if module.low else module.model_copy(update=box)
