import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from curious_agent.goals.pose import Pose
from curious_agent.robot.guard import Fault, Guard
from tests.robot.drivers import driver

BY_POSE, BY_TWIST = driver(), driver("moveit-servo")
BOX, LIMITS = BY_POSE.workspace.corners, BY_POSE.limits
MIDDLE, SLACK = BOX.mean(axis=0), 1e-9
norm = np.linalg.norm


def tool_at(position, tilt=0.0):
    return Pose(np.array(position), Rotation.from_rotvec([0, 0, tilt]) * BY_POSE.tool)


def vectors(bound):
    return st.tuples(*[st.floats(-bound, bound)] * 3).map(np.array)


spells = st.lists(
    st.tuples(vectors(1) | vectors(1e300), st.floats(-1, 1) | st.just(0.01), st.integers(1, 25)),
    max_size=8,
)
starts = st.tuples(*[st.sampled_from([0, 0.01, 0.5, 0.99, 1])] * 3).map(
    lambda shares: (BOX[0] + np.ptp(BOX, axis=0) * shares).clip(*BOX)
)


@given(starts, st.floats(-0.099, 0.099), spells, st.sampled_from([0, 0.05, 0.3, 1]), vectors(0.002))
def test_no_wish_takes_a_target_past_a_limit(start, tilt, spells, following, push):
    """The arm is blocked, lags or follows at once, is pushed about, and is seen through noise."""
    rng, here = np.random.default_rng(0), start
    guard = Guard(BY_POSE, tool_at(start, tilt), BOX)
    for wish, seconds, count in spells:
        for _ in range(count):
            last, tick = guard.motion, np.clip(seconds, 0, 0.02)
            here = here + following * (last.target.translation - here) + push
            seen = here + rng.normal(0, 0.002, 3)
            if norm(seen - seen.clip(*BOX)) > 0.02:
                with pytest.raises(Fault, match="outside the workspace"):
                    guard.step(wish, tool_at(seen, tilt), seconds)
                return
            target, linear, _ = guard.step(wish, tool_at(seen, tilt), seconds)
            position, before = target.translation, last.target.translation
            assert norm(position - position.clip(*BOX)) <= SLACK
            assert norm(position - seen) <= LIMITS.lead + SLACK
            assert norm(linear) <= LIMITS.speed + SLACK
            assert norm(linear - last.linear) <= LIMITS.acceleration * tick + SLACK
            turn = (target.rotation * last.target.rotation.inv()).magnitude()
            assert turn <= LIMITS.angular_speed * tick + SLACK
            # A target moves faster than the limit only when it is pulled back towards the arm.
            quick = norm(position - before) > LIMITS.speed * tick + SLACK
            assert not quick or norm(position - seen) < norm(before + linear * tick - seen)


@given(starts, st.floats(-0.099, 0.099), spells)
def test_twists_keep_the_limits_and_stop_at_the_walls_though_the_pose_is_late(start, tilt, spells):
    guard, path = Guard(BY_TWIST, tool_at(start, tilt), BOX), [start] * 10
    for wish, _, count in spells:
        for _ in range(3 * count):
            last = guard.motion
            _, linear, angular = guard.step(wish, tool_at(path[-10], tilt), 0.01)
            path.append(path[-1] + 0.01 * linear)
            assert norm(linear) <= LIMITS.speed + SLACK and norm(angular) <= LIMITS.angular_speed
            assert norm(linear - last.linear) <= LIMITS.acceleration * 0.01 + SLACK
            assert norm(path[-1] - path[-1].clip(*BOX)) < 0.008


def test_a_start_from_rest_by_hand():
    guard = Guard(BY_POSE, tool_at(MIDDLE, 0.08), BOX)
    assert np.array_equal(guard.motion.target.numbers(), tool_at(MIDDLE, 0.08).numbers())
    for _ in range(12):
        motion = guard.step(np.array([9.0, 0, 0]), guard.motion.target, 0.01)
    # 10 ticks of 0.025 m/s more each, then 2 at 0.25 m/s. The tool turns by 0.005 rad a tick.
    assert motion.target.numbers() == pytest.approx(
        tool_at(np.add(MIDDLE, [0.01875, 0, 0]), 0.02).numbers()
    )


@pytest.mark.parametrize("which", [BY_POSE, BY_TWIST])
@pytest.mark.parametrize("number", [np.nan, np.inf])
def test_what_is_not_finite_is_a_fault(which, number):
    guard, bad = Guard(which, tool_at(MIDDLE), BOX), np.array([0, number, 0])
    for arguments in [(bad, tool_at(MIDDLE), 0.01), (np.zeros(3), tool_at(MIDDLE + bad), 0.01)]:
        with pytest.raises(Fault):
            guard.step(*arguments)


@pytest.mark.parametrize(
    ("pose", "error"),
    [
        (tool_at(BOX[0] - [0, 0, 0.001]), "outside the workspace"),
        (tool_at(MIDDLE, 0.101), "0.10 rad"),
    ],
)
def test_it_starts_only_in_the_workspace_with_the_tool_aligned(pose, error):
    with pytest.raises(Fault, match=error):
        Guard(BY_POSE, pose, BOX)
