"""Every agent runs, resumes exactly, and learns."""

from dataclasses import replace

import gymnasium
import numpy as np
import pytest

import curious_agent
from curious_agent.app import worlds
from curious_agent.runs.config import AGENTS, merged
from tests.processes import SMALL, metrics, policy_bytes

TINY = merged(SMALL, {"evaluation": {"every": 10**6, "episodes": 1}, "surprise": {"updates": 2}})
FINAL = {"evaluation": {"every": 10**7}}
ROUNDS = {
    "hook": (TINY, 200),
    "arena": (merged(TINY, {"scene": {"episode_steps": 400}, "replay": {"capacity": 4000}}), 1600),
}


@pytest.mark.parametrize("world", ROUNDS)
@pytest.mark.parametrize("agent", AGENTS)
def test_a_run_in_two_parts_is_the_run_in_one(tmp_path, agent, world):
    config, steps = ROUNDS[world]
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    for out, rounds in [(whole, 8), (parts, 5), (parts, 8)]:
        flags = {"agent": agent, "config": config, "out": out, "steps": rounds * steps}
        curious_agent.train(world, resume=True, **flags)
    assert policy_bytes(parts) == policy_bytes(whole) and metrics(parts)[-1] == metrics(whole)[-1]
    assert curious_agent.evaluate(parts, episodes=1).keys() == metrics(whole)[-1]["success"].keys()


def test_only_the_oracle_is_told_the_order(tmp_path):
    plans = {
        agent: curious_agent.train(agent=agent, config=TINY, out=tmp_path / agent, steps=1)
        for agent in ("oracle", "default")
    }
    assert plans["oracle"].metrics["plan"]["box"] == ["reach", "hook", "box"]
    assert plans["default"].metrics["plan"]["box"] == ["box"]


@pytest.mark.slow
@pytest.mark.parametrize("agent", ["sac", "hiro"])
def test_the_other_algorithms_really_learn_to_move(tmp_path, agent):
    status = curious_agent.train("arena", agent=agent, out=tmp_path, steps=200_000, config=FINAL)
    assert status.success["move"] >= 0.5


class Shuffled(gymnasium.vector.VectorWrapper):
    """The same world with its modules and observation in another order, no names and no hints."""

    hints, mirror = (), None

    def __init__(self, envs):
        super().__init__(envs)
        spec, rng = envs.world_spec, np.random.default_rng(3)
        self.columns = rng.permutation(spec.observation_size)
        self.order = np.arange(len(spec.modules))[::-1]
        modules = tuple(
            replace(
                spec.modules[old],
                name=f"m{old}",
                coordinates=tuple(self.columns.argsort()[spec.coordinates[old]].tolist()),
            )
            for old in self.order
        )
        self.world_spec, self.score = replace(spec, modules=modules), envs.score

    def reset(self, *, seed, options):
        if "module" in options:
            options = {"module": [self.env.world_spec.names[int(n[1:])] for n in options["module"]]}
        return self.shuffle(*self.env.reset(seed=seed, options=options))

    def step(self, actions):
        return self.shuffle(*self.env.step(actions))

    def shuffle(self, observation, *rest):
        info = rest[-1] | {"goals": rest[-1]["goals"][:, self.order]}
        return {"observation": observation["observation"][:, self.columns]}, *rest[:-1], info


@pytest.mark.slow
def test_the_default_agent_finds_the_arenas_graph_when_all_is_shuffled(tmp_path, monkeypatch):
    arena = worlds.ArenaVectorEnv
    monkeypatch.setattr(worlds, "ArenaVectorEnv", lambda *a, **k: Shuffled(arena(*a, **k)))
    status = curious_agent.train("arena", out=tmp_path, steps=350_000, config=FINAL)
    assert status.metrics["plan"]["m2"] == ["m0", "m1", "m2"]
    assert min(status.success[name] for name in ("m0", "m1", "m2")) >= 0.7
