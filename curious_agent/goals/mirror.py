"""A symmetry of a world: the mirror image of any step is a step that could have been played."""

from dataclasses import dataclass

from curious_agent.goals.arrays import Floats, Ints


@dataclass(frozen=True)
class Mirror:
    order: Ints
    """(D,): the coordinate of the observation that each is the image of. Outcomes keep theirs."""
    signs: Floats
    """(D,)."""
    shifts: Floats
    """(D,), added after the signs."""
    action_signs: Floats
    """(A,)."""

    def observations(self, observations: Floats) -> Floats:
        return observations[..., self.order] * self.signs + self.shifts

    def goals(self, goals: Floats, coordinates: Ints) -> Floats:
        """`coordinates` are those of each goal's outcome."""
        return goals * self.signs[coordinates] + self.shifts[coordinates]
