"""Practise whatever succeeds about half of the time: python own_selector.py [STEPS]"""

import sys

from numpy.typing import ArrayLike

import curious_agent


class Halfway(curious_agent.ProportionalInterest):
    def values(self) -> ArrayLike:
        return self.competence() * (1 - self.competence())


if __name__ == "__main__":
    steps = int(sys.argv[1]) if sys.argv[1:] else 200_000
    print(curious_agent.train("hook", selector=Halfway, steps=steps).success)
