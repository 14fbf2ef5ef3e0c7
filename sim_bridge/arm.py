"""A table-top scene with the arm, as a batched goal environment."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from curious_agent.goals.arrays import Bools, Floats, Ints
from curious_agent.goals.modules import WorldSpec
from sim_bridge.arm_physics import ACTION_SIZE, DEFAULT_SUBSTEP, ArmPhysics
from sim_bridge.envs import GoalVectorEnv
from sim_bridge.placement import Placement
from sim_bridge.scene import GRIPPER_START, Scene
from sim_bridge.scene_file import read_scene


class ArmVectorEnv(GoalVectorEnv):
    def __init__(
        self,
        scene: str | Path | Scene,
        num_envs: int = 1,
        module: str | None = None,
        max_episode_steps: int | None = None,
        substep: float = DEFAULT_SUBSTEP,
        threads: int = 1,
        distractors: int | None = None,
        shift_step: int | None = None,
        **settings: Any,
    ) -> None:
        """`distractors` and `shift_step` take the place of the scene's own numbers."""
        scene = scene if isinstance(scene, Scene) else read_scene(scene)
        self.scene = scene = scene.changed(distractors, shift_step)
        self._layout, self.hints = scene.layout, scene.agent_hints()
        self.mirror = scene.layout.mirror(GRIPPER_START[1]) if scene.mirror else None
        steps = scene.episode_steps if max_episode_steps is None else max_episode_steps
        spec = WorldSpec(scene.agent_modules(), self._layout.size, ACTION_SIZE, steps)
        super().__init__(spec, num_envs, module or list(scene.modules)[-1], **settings)
        self.physics = ArmPhysics(scene, num_envs, substep, threads)
        self._placement = Placement(scene)
        self._distractors = np.zeros((num_envs, scene.distractors.count, 3))
        self._errors = np.zeros((num_envs, len(self._layout.things), 3))
        """Of the present reading of each position."""
        self._sent = np.zeros((num_envs, scene.action_delay[1] + 1, ACTION_SIZE))
        """The newest actions, newest first."""
        self._delays = np.zeros(num_envs, dtype=int)

    def score(self, rates: Iterable[float]) -> float:
        """The worst of the modules that can be learned."""
        return min(list(rates)[: len(self.scene.modules)])

    def poses(self) -> dict[str, Floats]:
        turns = np.tile([1.0, 0, 0, 0], (len(self._layout.things), 1))
        turns[: 1 + len(self.scene.objects)] = self.physics.tracked().orientation[0]
        poses = np.hstack([self._true_positions()[0], turns])
        return dict(zip(self._layout.things, poses, strict=True))

    def _start(self, worlds: Ints) -> Floats:
        scene, rng = self.scene, self.np_random
        origins, goals = self._placement.draw(rng, len(worlds))
        _, objects, self._distractors[worlds] = np.split(origins, [1, 1 + len(scene.objects)], 1)
        self.physics.randomise(worlds, rng)
        self.physics.reset(worlds, objects)
        self._sent[worlds] = 0
        self._delays[worlds] = rng.integers(*scene.action_delay, len(worlds), endpoint=True)
        self._read(worlds)
        return self._placement.followed(goals, -self._true_positions()[worlds])  # See `_offered`.

    def _advance(self, actions: Floats, running: Bools) -> Bools:
        worlds = np.flatnonzero(running)
        self._sent[worlds] = np.hstack([actions[worlds, None], self._sent[worlds, :-1]])
        shape = len(worlds), self.scene.distractors.count, 2
        self._distractors[worlds, :, :2] += self.np_random.normal(
            0, self.scene.distractors.drift, shape
        )
        self._read(worlds)
        return self.physics.step(self._sent[np.arange(self.num_envs), self._delays], running)

    def _read(self, worlds: Ints) -> None:
        """Draw the sensors' errors anew."""
        noise, shift = self.scene.sensor_noise, self.scene.sensor_shift
        self._errors[worlds] = noise and self.np_random.normal(0, noise, self._errors[worlds].shape)
        if shift and self.trained_steps >= shift.step:
            self._errors[worlds, self._layout.things.index(shift.object)] += shift.offset

    def _true_positions(self) -> Floats:
        return np.hstack([self.physics.tracked().position, self._distractors])

    def _state(self) -> Floats:
        sensed = self._true_positions() + self._errors
        return self._layout.observation(replace(self.physics.tracked(), position=sensed))

    def _offered(self, state: Floats) -> Floats:
        """A goal that follows a thing is kept as an offset from it."""
        return self._placement.followed(self._goals, state[:, self._layout.positions])
