"""Scripted controllers for the arm's scenes. They see only the observation and the goal."""

import numpy as np

GRIPPER, BOX, HOOK = slice(0, 3), slice(3, 6), slice(9, 12)
OPEN, CLOSED = 1.0, -1.0


def towards(observation, point, fingers, speed=1.0):
    move = (point - observation[:, GRIPPER]) / 0.05
    move /= np.maximum(np.abs(move).max(axis=1, keepdims=True) / speed, 1)
    return np.column_stack([move, np.full(len(move), fingers)])


def idle(step, observation, goal):
    return np.zeros((len(observation), 4))


def reach(step, observation, goal):
    return towards(observation, goal, 0.0)


def with_hook(step, observation, shift):
    """Grasp the hook's shaft, then carry the hook by `shift`."""
    grasp = observation[:, HOOK] - np.array([0.1, 0, 0])  # Near its end, to be able to push it far.
    if step < 9:
        return towards(observation, grasp + np.array([0, 0, 0.07]), OPEN)
    if step < 14:
        return towards(observation, grasp, OPEN)
    if step < 17:
        return towards(observation, grasp, CLOSED)
    return towards(observation, observation[:, GRIPPER] + shift, CLOSED, speed=0.4)


def hook(step, observation, goal):
    return with_hook(step, observation, goal - observation[:, HOOK])


def box(step, observation, goal):
    return with_hook(step, observation, np.minimum(goal - observation[:, BOX], 0) * [1, 0, 0])


def carry(step, observation, goal, cube=slice(3, 6)):
    """Grasp a cube, lift it clear of the others, and bring it to the goal from above."""
    place = observation[:, cube]
    if step < 8:
        return towards(observation, place + np.array([0, 0, 0.07]), OPEN)
    if step < 14:
        return towards(observation, place, OPEN if step < 12 else CLOSED)
    way = goal - place
    if step < 29:
        way[:, 2] = np.maximum(way[:, 2], 0.51 - place[:, 2])
    if step < 17:
        way[:, :2] = 0
    return towards(observation, observation[:, GRIPPER] + way, CLOSED)


def stack(step, observation, goal):
    if step < 36:
        return carry(step, observation, goal)
    return towards(observation, observation[:, GRIPPER] + [0, 0, 0.05 * (step > 38)], OPEN)


def play(envs, module, script, seed=0, **options):
    """Returns the observations (T + 1, W, D) and the last info."""
    observation, info = envs.reset(seed=seed, options={"module": module, **options})
    history = [observation["observation"]]
    for step in range(envs.world_spec.episode_steps):
        observation, _, _, _, info = envs.step(
            script(step, history[-1], observation["desired_goal"])
        )
        history.append(observation["observation"])
    return np.array(history), info
