import numpy as np
import pytest

from curious_agent.motivation.anchored import AnchoredSubGoals, fit_anchor
from curious_agent.motivation.relational import Relation, RelationalSubGoals
from tests.motivation.histories import BALL, HAND, LINE, STICK, history

OFFSET = np.array([0.3, -0.2])


def planted(rng, wrong):
    """30 positives of five points in a plane, where point 0 is at `OFFSET` from point 3."""
    points = rng.uniform(-1.5, 1.5, (30, 5, 2))
    points[wrong:, 0] = points[wrong:, 3] + OFFSET + rng.normal(0, 0.02, (30 - wrong, 2))
    return points


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("wrong", [0, 4])
class TestAPlantedRelationIsRecovered:
    def test_in_closed_form(self, seed, wrong):
        anchor, offset = fit_anchor(planted(np.random.default_rng(seed), wrong), [0], following=1)
        assert anchor == 3 and offset == pytest.approx(OFFSET, abs=0.02)

    def test_by_the_papers_network(self, seed, wrong):
        rng, relation = np.random.default_rng(seed), Relation(10)
        for positive in planted(rng, wrong):
            relation.add(rng.uniform(-1.5, 1.5, (50, 10)), positive.ravel())
        relation.train(rng, updates=1500)
        gain, offset = relation.maximiser([0, 1])
        states = rng.uniform(-1.5, 1.5, (200, 10))
        misses = np.linalg.norm(states @ gain.T + offset - states[:, 6:8] - OFFSET, axis=1)
        assert misses.mean() < 0.15  # A guess would miss by more than 1.


def test_what_is_carried_along_is_no_anchor():
    points = planted(np.random.default_rng(0), 0)
    points[:, 2] = points[:, 0]
    assert fit_anchor(points, [2, 0], following=3)[0] == 3


def test_the_relations_gradient_and_maximiser():
    rng, relation = np.random.default_rng(0), Relation(3)
    # Pairs (0, 1), (0, 2), (1, 2). The terms are s0 - 2 s1 + 1 and s0 - s2.
    parameters = relation.memory["parameters"] = np.array([1.0, 1, 0, -2, -1, 0, 1, 0, 0, -1])
    gain, offset = relation.maximiser([0])
    assert gain == pytest.approx(np.array([[0, 1, 0.5]])) and offset == pytest.approx([-0.5])
    states, targets = rng.normal(size=(6, 3)), np.arange(6) % 2

    def loss(values):
        terms = values[:3] * states[:, [0, 0, 1]] + values[3:6] * states[:, [1, 2, 2]] + values[6:9]
        return np.mean((np.exp(-np.exp(values[9]) / 2 * (terms**2).sum(axis=1)) - targets) ** 2)

    slopes = [(loss(parameters + h) - loss(parameters - h)) / 2e-6 for h in 1e-6 * np.eye(10)]
    assert relation.gradient(parameters, states, targets) == pytest.approx(slopes, abs=1e-7)


def test_an_episode_is_cut_at_its_first_surprise_or_successful_hand_over():
    generator = RelationalSubGoals(LINE, seed=0)
    assert generator.sub_goal([HAND], BALL) is None
    generator.observe(history((HAND, BALL), (6,), {BALL: 8}, surprises=[(2, STICK), (4, STICK)]))
    sizes = {
        pair: (len(generator.parts[pair].positives), len(generator.parts[pair].negatives))
        for pair in ("0-1", "0-2", "2-1", "1-2")
    }
    assert sizes == {"0-1": (1, 3), "0-2": (1, 6), "2-1": (0, 11), "1-2": (0, 0)}
    assert generator.sub_goal([HAND], BALL).examples == 1


def test_an_anchored_sub_goal_starts_as_a_guess_and_learns_from_both_kinds_of_example():
    def learned(*histories):
        generator = AnchoredSubGoals(LINE)
        for each in histories:
            generator.observe(each)
        gain, offset, examples = generator.sub_goal([HAND], BALL)
        assert gain.tolist() == [[0, 0, 1]]
        return offset[0], examples

    surprised = history(moves={HAND: 1, BALL: 4}, surprises=[(1, BALL), (3, BALL)])
    surprised.episodes.observations[0, 4, HAND] = 0.75  # The surprise before it moved is no use.
    assert learned() == (0, 0)
    assert learned(surprised) == (-0.25, 1)
    assert learned(history((HAND, BALL), (2,), {HAND: 2, BALL: 5})) == (1, 1)
    assert learned(history((HAND, BALL), (2,), {HAND: 2})) == (0, 0)
    assert learned(history(moves={BALL: 4}, surprises=[(3, BALL)])) == (
        0,
        0,
    )  # Not the hand's doing.
