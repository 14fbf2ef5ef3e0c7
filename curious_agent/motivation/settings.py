"""Settings of the choice of tasks."""

from typing import Literal

from pydantic import Field

from curious_agent.settings import Settings, Share


class SelectorSettings(Settings):
    uniform_share: Share = 0.4
    """Share of the odds that is spread evenly over the modules; the rest follows progress."""
    window: int = Field(default=24, ge=1, le=100_000)
    """Self-evaluations of a module in each of the two windows that progress compares."""
    self_evaluations: Share = 0.2
    """Share of episodes played without noise or plan, on uniformly drawn modules."""
    planner: Literal["given", "none"] = "given"
    """Where the order of the modules comes from: the scene, or nowhere."""
