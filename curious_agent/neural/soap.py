"""SOAP (Vyas et al., 2024): Adam along the principal axes of each layer's recent gradients.

A robot's inputs are strongly correlated, so that Adam alone crawls along most of those axes.
"""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from curious_agent.goals.arrays import Arrays
from curious_agent.neural.network import Adam, Network

SAMPLE_EVERY, RETENTION = 5, 0.97
"""The steps between two gradients that count towards the axes, and what each leaves of the rest."""
TURN_EVERY, EARLY_TURNS = 100, (1, 10, 20, 50)
"""The steps between two changes of the axes, and those at which they change before that."""
MOST_AXES = 256
"""On a longer side of a layer, they would cost more than they gain."""
LOWEST_PACE = 0.25
"""The share of the learning rate that is always left, to follow a world that changes."""


class Axes:
    """Of one side of a layer: the rows of the matrices that it is given. Size 0 turns nothing."""

    def __init__(self, size: int, device: torch.device) -> None:
        self._size, self.memory = size, torch.zeros(2, size, size, device=device)
        self._covariance, self._basis = self.memory
        self._inverse = self._basis.copy_(torch.eye(size)).T

    def observe(self, gradient: Tensor) -> None:
        if self._size:
            self._covariance.addmm_(gradient, gradient.T, beta=RETENTION)

    def turn(self) -> None:
        covariance = self._covariance.double().nan_to_num(0, 0, 0)  # The parameters will show it.
        old = self._basis.clone()
        self._basis.copy_(torch.linalg.eigh(covariance).eigenvectors)
        self._last_turn = self._inverse.mm(old)

    def carried(self, matrix: Tensor) -> Tensor:
        """From the axes before the last turn to those after it."""
        return self._last_turn.mm(matrix) if self._size else matrix

    def carried_squares(self, matrix: Tensor) -> Tensor:
        """The same for mean squares, as if the old axes were uncorrelated."""
        return self._last_turn.square().mm(matrix) if self._size else matrix

    def into(self, matrix: Tensor) -> Tensor:
        return self._inverse.mm(matrix) if self._size else matrix

    def out_of(self, matrix: Tensor) -> Tensor:
        return self._basis.mm(matrix) if self._size else matrix


class Soap(Adam):
    """Adam's moments are kept along the axes. With `most_axes` 0, this is AdamW."""

    decays = (0.9, 0.99)

    def __init__(
        self,
        network: Network,
        learning_rate: float,
        weight_decay: float,
        most_axes: int,
        full_steps: float = math.inf,
    ) -> None:
        """After `full_steps`, the learning rate falls in inverse proportion to the steps."""
        super().__init__(network, learning_rate)
        self._matrices, self._shrinkage = network.matrices, learning_rate * weight_decay
        self._full_steps = full_steps
        self._layers = [
            [Axes(size * (size <= most_axes), matrix.device) for size in matrix.shape]
            for matrix in network.matrices(network.parameters)
        ]
        self._axes = [axes for layer in self._layers for axes in layer]

    def step(self, gradient: Tensor) -> None:
        if self._steps % SAMPLE_EVERY == 0 or self._steps < EARLY_TURNS[-1]:
            for (rows, columns), matrix in zip(self._layers, self._matrices(gradient), strict=True):
                rows.observe(matrix)
                columns.observe(matrix.T)
        if (self._steps + 1) % TURN_EVERY == 0 or self._steps + 1 in EARLY_TURNS:
            self._turn_axes()
        change = self._turned(self._change(self._turned(gradient, Axes.into)), Axes.out_of)
        pace = min(max(self._full_steps / self._steps, LOWEST_PACE), 1)
        self._network.parameters.mul_(1 - pace * self._shrinkage).add_(change, alpha=pace)
        self._network.refresh()

    def _turn_axes(self) -> None:
        """Both moments go along. A mean on an axis whose square stayed near 0 would be a leap."""
        for axes in self._axes:
            axes.turn()
        self._mean.copy_(self._turned(self._mean, Axes.carried))
        self._square.copy_(self._turned(self._square, Axes.carried_squares))

    def _turned(self, flat: Tensor, turn: Callable[[Axes, Tensor], Tensor]) -> Tensor:
        layers = zip(self._layers, self._matrices(flat), strict=True)
        return torch.cat(
            [turn(rows, turn(cols, each.T).T).ravel() for (rows, cols), each in layers]
        )

    def state(self) -> Arrays:
        axes = {f"axes{i}": each.memory.cpu().numpy() for i, each in enumerate(self._axes)}
        return super().state() | axes

    def restore(self, state: Arrays) -> None:
        """Adam's own state has no axes, and goes on from the plain ones."""
        super().restore(state)
        for index, axes in enumerate(self._axes):
            if (memory := state.get(f"axes{index}")) is not None:
                axes.memory.copy_(torch.tensor(memory))
