"""The tool-use arena of Control What You Can, batched. docs/arena.md gives its rules."""

from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

import mujoco
import numpy as np
from mujoco.batch import Batch

from curious_agent.errors import CuriousError, unknown
from curious_agent.goals.arrays import Bools, Floats, Ints
from curious_agent.goals.modules import Hint, Module, WorldSpec
from sim_bridge import stepping
from sim_bridge.envs import GoalVectorEnv

NAMES = ("move", "tool", "heavy", "unreliable", "random")
AGENT, TOOL, HEAVY, UNRELIABLE, RANDOM = range(5)
MODULES = tuple(Module(name, (2 * i, 2 * i + 1), 1.0) for i, name in enumerate(NAMES))
REWARDS = ("sparse", "dense")
EPISODE_STEPS = 1600
CONTROL_PERIOD = 0.05
"""s."""
SUBSTEP = 0.01
"""s."""
PICK_UP = 1.2
"""How near the agent must come to an object, m. Objects start further apart than this."""
GOAL_CLEARANCE = 1.5
"""From each object and from each other goal, m."""
KICK = 0.01
"""The most that the random object's velocity changes by itself in a step, per axis, m/s."""
WALL = 14.8
"""m."""
TOUCHING = 1.25
"""No two things touch in a step that they start this far apart on an axis, with speed added, m."""
OUT_OF_THE_WAY = 10.0
"""A height, m."""


class ArenaVectorEnv(GoalVectorEnv):
    success_steps = 5
    hints = tuple(
        Hint(NAMES[module], NAMES[after], MODULES[module].coordinates, (0.0, 0.0))
        for module, after in ((TOOL, AGENT), (HEAVY, TOOL), (UNRELIABLE, AGENT), (RANDOM, AGENT))
    )

    def __init__(
        self,
        num_envs: int = 1,
        module: str = "heavy",
        max_episode_steps: int | None = None,
        substep: float | None = None,
        threads: int = 1,
        reward: str = "sparse",
        **settings: Any,
    ) -> None:
        """Unless `substep` is given, a world where nothing can touch takes one RK4 step for five.

        Forces are smooth there, so the result is the same to nine digits.
        """
        if reward not in REWARDS:
            raise CuriousError(unknown("reward", reward, REWARDS))
        steps = EPISODE_STEPS if max_episode_steps is None else max_episode_steps
        spec = WorldSpec(MODULES, 18, 2, steps, ends_on_success=True, dense=reward == "dense")
        super().__init__(spec, num_envs, module, **settings)
        self._shortcut = substep is None
        self._substeps = stepping.substeps_in(CONTROL_PERIOD, substep or SUBSTEP, SUBSTEP)
        model = mujoco.MjModel.from_xml_path(str(Path(__file__).with_name("arena.xml")))
        self.batch = batch = Batch(model, num_envs, threads)
        self._timestep = batch.expand("opt.timestep")
        self._qpos, self._qvel, self._ctrl = batch.qpos, batch.qvel, batch.ctrl
        self._obstacles = batch.mocap_pos
        self.positions = np.zeros((num_envs, 5, 2))
        self.touched = np.zeros((num_envs, 5), dtype=bool)
        """The agent has come near it, and with the tool if it is the heavy one."""
        self.portable = np.zeros((num_envs, 5), dtype=bool)
        """It follows the agent once it is touched."""

    def score(self, rates: Iterable[float]) -> float:
        """The mean, since not every module can be learned."""
        return fmean(rates)

    def poses(self) -> dict[str, Floats]:
        things = zip(("agent", *NAMES[1:]), self.positions[0], strict=True)
        return {name: np.array([*position, 0, 1, 0, 0, 0]) for name, position in things}

    def _start(self, worlds: Ints) -> Floats:
        rng, count = self.np_random, len(worlds)
        objects = _scatter(rng, np.empty((count, 0, 2)), 4, PICK_UP)
        self.positions[worlds] = np.hstack([rng.uniform(-1, 1, (count, 1, 2)), objects])
        self.touched[worlds] = False
        self.portable[worlds, TOOL:UNRELIABLE] = True
        self.portable[worlds, UNRELIABLE] = rng.random(count) < 0.5
        self.batch.reset(worlds, stage=mujoco.mjtStage.mjSTAGE_NONE)
        self._qpos[worlds] = self.positions[worlds][:, [AGENT, RANDOM]].reshape(count, 4)
        self._qvel[worlds, :2] = rng.normal(0, 0.1, (count, 2))
        self._ctrl[worlds, 2:] = self.positions[worlds, RANDOM]
        self._obstacles[worlds, :, :2] = self.positions[worlds, HEAVY:RANDOM]
        return _scatter(rng, objects, 5, GOAL_CLEARANCE)[:, 4:]

    def _advance(self, actions: Floats, running: Bools) -> Bools:
        self._ctrl[:, :2] = actions
        self._qvel[running, 2:] += self.np_random.uniform(-KICK, KICK, (running.sum(), 2))
        self._qvel[self.touched[:, RANDOM], 2:] = 0
        self._obstacles[:, 0, 2] = OUT_OF_THE_WAY * self.touched[:, TOOL]
        self._obstacles[:, 1, 2] = OUT_OF_THE_WAY * self.portable[:, UNRELIABLE]
        free = running & self._shortcut & ~self._might_touch()
        self._timestep[:] = np.where(free, CONTROL_PERIOD, CONTROL_PERIOD / self._substeps)
        diverged = stepping.step(self.batch, free, 1)
        diverged |= stepping.step(self.batch, running & ~free, self._substeps)

        positions, agent = self.positions, self._qpos[:, None, :2]
        positions[:, AGENT], positions[:, RANDOM] = agent[:, 0], self._ctrl[:, 2:]  # Its start.
        near = np.square(positions - agent).sum(axis=2) <= PICK_UP**2
        near[:, HEAVY] &= self.touched[:, TOOL]
        self.touched |= near & running[:, None]
        np.copyto(positions, agent, where=(self.touched & self.portable)[..., None])
        positions[:, RANDOM] = self._qpos[:, 2:]
        return diverged

    def _might_touch(self) -> Bools:
        """Whether the agent or the random object is close to a wall, an obstacle or the other."""
        movers = self._qpos.reshape(-1, 2, 1, 2)
        margin = TOUCHING + CONTROL_PERIOD * np.abs(self._qvel).sum(axis=1)
        gaps = np.abs(movers - self._obstacles[:, None, :, :2]).max(axis=3)
        to_obstacle = (gaps + self._obstacles[:, None, :, 2]).min(axis=(1, 2))
        to_other = np.abs(self._qpos[:, :2] - self._qpos[:, 2:]).max(axis=1)
        to_wall = WALL - np.abs(self._qpos).max(axis=1)
        return np.asarray(np.minimum(np.minimum(to_obstacle, to_other), to_wall) < margin)

    def _state(self) -> Floats:
        parts = (self.positions.reshape(-1, 10), self._qvel, self.touched[:, TOOL:])
        return np.concatenate(parts, axis=1, dtype=np.float32)


def _scatter(rng: np.random.Generator, placed: Floats, count: int, clearance: float) -> Floats:
    """Add `count` points in the ring to each world's `placed` (W, P, 2), clear of all others."""
    for _ in range(count):
        points, crowded = np.empty((len(placed), 1, 2)), np.ones(len(placed), dtype=bool)
        while crowded.any():
            radius, angle = rng.uniform((5, 0), (10, 2 * np.pi), (crowded.sum(), 2)).T
            points[crowded, 0] = (radius * [np.cos(angle), np.sin(angle)]).T
            crowded[:] = (np.linalg.norm(placed - points, axis=2) <= clearance).any(axis=1)
        placed = np.hstack([placed, points])
    return placed
