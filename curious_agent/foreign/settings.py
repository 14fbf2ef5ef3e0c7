"""Further modules that a user declares on a foreign environment."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from curious_agent.settings import Settings

Index = Annotated[int, Field(ge=0)]


class SliceModule(Settings):
    slice: tuple[Index, Index]
    """The outcome is `observation[start:stop]`."""
    tolerance: float = Field(gt=0)
    low: list[float] | None = None
    """With `high`, the box that goals are drawn from. By default, all that random play visits."""
    high: list[float] | None = None

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        size = self.slice[1] - self.slice[0]
        if size < 1:
            raise ValueError("slice must be [start, stop], with the stop past the start")
        if (self.low, self.high) != (None, None):
            if not len(self.low or ()) == len(self.high or ()) == size:
                raise ValueError(f"give both low and high, each with {size} numbers, or neither")
            if any(low > high for low, high in zip(self.low or (), self.high or (), strict=True)):
                raise ValueError("low must not exceed high")
        return self
