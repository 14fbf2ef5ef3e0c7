"""A MiniGrid maze with a far goal, and a TV that shows noise. Importing this registers it."""

from functools import cache
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from curious_agent.errors import needing

with needing("maze"):
    from minigrid.core.constants import COLORS, IDX_TO_COLOR, OBJECT_TO_IDX
    from minigrid.core.grid import Grid
    from minigrid.core.mission import MissionSpace
    from minigrid.core.world_object import Goal, Wall
    from minigrid.minigrid_env import MiniGridEnv

SIZE, START, EPISODE_STEPS = 35, (17, 17), 200
GOAL_DISTANCE = 24
"""Cells. The goal is in the dead end that is nearest to this far, so it blocks no way."""
WAYS = ((1, 0), (-1, 0), (0, 1), (0, -1))
STRAIGHTNESS = 0.5
"""The chance that the newest corridor is dug on, and not any of them."""
VIEW = (7, 7, 3)
REMOTE = 3
"""The action after left, right and forward. To MiniGrid it is to pick up, and nothing can be."""
WALL_COLOURS = ("red", "blue", "purple", "yellow", "grey")
PALETTE = np.array([COLORS[IDX_TO_COLOR[index]] for index in range(len(COLORS))], np.uint8)
Cell = tuple[int, int]


def corridors(rng: np.random.Generator) -> dict[Cell, int]:
    """The open cells of a maze without loops, each with its distance from the start."""
    distances, tips = {START: 0}, [START]
    while tips:
        x, y = tips[-1 if rng.random() < STRAIGHTNESS else rng.integers(len(tips))]
        ahead = [(x + 2 * u, y + 2 * v) for u, v in WAYS]
        if new := [c for c in ahead if c not in distances and 0 < min(c) <= max(c) < SIZE]:
            u, v = new[rng.integers(len(new))]
            distances[(x + u) // 2, (y + v) // 2] = distances[x, y] + 1
            distances[u, v] = distances[x, y] + 2
            tips.append((u, v))
        else:
            tips.remove((x, y))
    return distances


@cache
def _grid(layout: int) -> Any:
    rng, grid = np.random.default_rng(layout), Grid(SIZE, SIZE)
    distances = corridors(rng)
    for cell in np.ndindex(SIZE, SIZE):
        grid.set(*cell, None if cell in distances else Wall(rng.choice(WALL_COLOURS)))
    ends = [(x, y) for x, y in distances if sum((x + u, y + v) in distances for u, v in WAYS) == 1]
    grid.set(*min(ends, key=lambda end: abs(distances[end] - GOAL_DISTANCE)), Goal())
    return grid


class Maze(MiniGridEnv):  # type: ignore[misc]
    """An observation is the agent's view, a pixel for each cell, beside a TV of the same size."""

    def __init__(self, tv: bool = False, layout: int = 0, **options: Any) -> None:
        """Without `tv`, the screen stays black."""
        mission = MissionSpace(lambda: "get to the green square")
        super().__init__(mission, grid_size=SIZE, max_steps=EPISODE_STEPS, **options)
        self.action_space = gymnasium.spaces.Discrete(REMOTE + 1)
        self.observation_space = gymnasium.spaces.Box(0, 255, (2, *VIEW), np.uint8)
        self._tv, self._layout = tv, layout
        self._views: dict[tuple[int, ...], NDArray[np.uint8]] = {}
        self._zaps = 0
        self._visited: set[int] = set()

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if action == REMOTE:
            self._zaps += 1
            if self._tv:
                self._screen = self.np_random.integers(256, size=VIEW, dtype=np.uint8)
        observation, reward, terminated, truncated, info = super().step(action)
        self._visited.add(int(self.agent_pos[0] * SIZE + self.agent_pos[1]))
        if terminated or truncated:
            measures = {"tv": self._zaps / self.step_count, "goal": float(terminated)}
            info = {"measures": measures, "cells": tuple(self._visited)}
        return observation, reward, terminated, truncated, info

    def gen_obs(self) -> NDArray[np.uint8]:
        if (pose := (*self.agent_pos, self.agent_dir)) not in self._views:  # Nothing ever moves.
            kinds, colours, _ = np.moveaxis(super().gen_obs()["image"], -1, 0)
            shown = np.isin(kinds, [OBJECT_TO_IDX["wall"], OBJECT_TO_IDX["goal"]])
            self._views[pose] = PALETTE[colours] * shown[..., None]
        return np.array([self._views[pose], self._screen])

    def _gen_grid(self, width: int, height: int) -> None:
        self.grid, self.agent_pos, self.agent_dir = _grid(self._layout), START, 0
        self._screen, self._zaps = np.zeros(VIEW, np.uint8), 0
        self._visited = {START[0] * SIZE + START[1]}


gymnasium.register("CuriousMaze-v0", entry_point=Maze)
