"""A table-top scene with the arm, as a batched goal environment."""

from typing import Any

import numpy as np

from curious_agent.errors import CuriousError, unknown
from curious_agent.goals.arrays import Bools, Floats, Ints
from curious_agent.goals.layout import GRIPPER
from curious_agent.goals.modules import WorldSpec
from sim_bridge.arm_physics import ACTION_SIZE, DEFAULT_SUBSTEP, ArmPhysics
from sim_bridge.envs import GoalVectorEnv
from sim_bridge.scene import Scene
from sim_bridge.scenes import SCENES


class ArmVectorEnv(GoalVectorEnv):
    def __init__(
        self,
        scene: str | Scene,
        num_envs: int = 1,
        module: str | None = None,
        max_episode_steps: int | None = None,
        substep: float = DEFAULT_SUBSTEP,
        threads: int = 1,
        reward: str = "sparse",
        **settings: Any,
    ) -> None:
        if isinstance(scene, str) and scene not in SCENES:
            raise CuriousError(unknown("scene", scene, SCENES))
        if reward != "sparse":
            raise CuriousError(f"the arm's scenes have only the sparse reward; got {reward!r}")
        self.scene = SCENES[scene] if isinstance(scene, str) else scene
        self._layout, self.hints = self.scene.layout, self.scene.agent_hints()
        steps = self.scene.episode_steps if max_episode_steps is None else max_episode_steps
        spec = WorldSpec(self.scene.agent_modules(), self._layout.size, ACTION_SIZE, steps)
        super().__init__(spec, num_envs, module or spec.names[-1], **settings)
        self.physics = ArmPhysics(self.scene, num_envs, substep, threads)

    def poses(self) -> dict[str, Floats]:
        tracked = self.physics.tracked()
        poses = np.hstack([tracked.position[0], tracked.orientation[0]])
        return dict(zip((GRIPPER, *self._layout.objects), poses, strict=True))

    def _start(self, worlds: Ints) -> Floats:
        self.physics.reset(worlds, self.scene.draw_starts(self.np_random, len(worlds)))
        outcomes = self._state()[worlds][:, self.world_spec.coordinates]
        return self.scene.draw_goals(self.np_random, outcomes)

    def _advance(self, actions: Floats, running: Bools) -> Bools:
        return self.physics.step(actions, running)

    def _state(self) -> Floats:
        return self._layout.observation(self.physics.tracked())
