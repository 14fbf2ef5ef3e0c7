import gymnasium
import numpy as np
import pytest

from sim_bridge.maze import REMOTE, START, WAYS, corridors

MAZE = "sim_bridge.maze:CuriousMaze-v0"


@pytest.mark.parametrize("tv", [False, True])
def test_only_the_remote_changes_the_tv_and_it_changes_nothing_else(tv):
    env = gymnasium.make(MAZE, tv=tv)
    frames = [env.reset(seed=0)[0], *(env.step(action)[0] for action in (REMOTE, REMOTE, 0))]
    views, screens = (np.diff(frames, axis=0).any(axis=(2, 3, 4))).T.tolist()
    assert views == [False, False, True] and screens == [tv, tv, False]


def test_the_shortest_way_reaches_the_goal_and_is_measured():
    env, distances = gymnasium.make(MAZE), corridors(np.random.default_rng(0))
    env.reset(seed=0)
    path = [cell for cell in distances if env.unwrapped.grid.get(*cell)]
    while path[-1] != START:
        near = [(path[-1][0] + u, path[-1][1] + v) for u, v in WAYS]
        path.append(min(near, key=lambda cell: distances.get(cell, np.inf)))
    assert len(distances) == 577 and len(path) == 25
    env.step(REMOTE)
    for cell in path[-2::-1]:
        while tuple(env.unwrapped.front_pos) != cell:
            env.step(0)
        _, reward, terminated, _, info = env.step(2)
        assert (reward > 0) == terminated == (cell == path[0])
    assert info["measures"] == {"tv": 1 / env.unwrapped.step_count, "goal": 1}
    assert len(info["cells"]) == 25
