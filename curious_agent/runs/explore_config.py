"""The settings of `explore`."""

from typing import Literal, Self

from pydantic import Field, JsonValue, model_validator

from curious_agent.curiosity.settings import CuriositySettings, PPOSettings
from curious_agent.runs.config import PRESETS, RunSettings, StopSettings, overridden
from curious_agent.settings import Share, Values

Reward = Literal["bayesian", "divergence", "icm", "extrinsic"]


class ExploreStopSettings(StopSettings):
    target: float | None = None
    """The mean game score of the last `window` episodes."""


class ExploreConfig(RunSettings):
    world: str = Field(min_length=1)
    """A Gymnasium id."""
    reward: Reward = "bayesian"
    """The bonus, or with `extrinsic` none."""
    curiosity_weight: float = Field(default=1, ge=0)
    """Of the bonus."""
    game_weight: float | None = Field(default=None, ge=0)
    """Of the game's reward. Unless it is given, 1 with `extrinsic`, and else 0."""
    worlds: int = Field(default=16, ge=1, le=1024)
    """Copies of the environment that are played side by side."""
    threads: int | None = Field(default=None, ge=1, le=1024)
    """Unless it is given, one for vectors, and for pictures one for each core."""
    arguments: dict[str, JsonValue] = Field(default={})
    """For `gymnasium.make`, or on Atari for `AtariVectorEnv`."""
    sticky_actions: Share | None = Field(default=None, lt=1)
    """The chance that the last action is repeated. Unless it is given, 0.25 on Atari, else 0."""
    episode_steps: int | None = Field(default=None, ge=1, le=10**8)
    """A time limit, if not the environment's own."""
    metrics_every: int = Field(default=10_240, ge=1)
    """Steps between two lines of metrics."""
    window: int = Field(default=20, ge=1, le=10_000)
    """Episodes over which a line's score is taken."""
    stop: ExploreStopSettings = ExploreStopSettings(steps=1_000_000)
    ppo: PPOSettings = PPOSettings()
    curiosity: CuriositySettings = CuriositySettings()

    @property
    def weights(self) -> tuple[float, float]:
        """Of the bonus, and of the game's reward."""
        plain = self.reward == "extrinsic"
        game = float(plain) if self.game_weight is None else self.game_weight
        return 0 if plain else self.curiosity_weight, game

    @model_validator(mode="after")
    def _check_weights(self) -> Self:
        if not any(self.weights):
            raise ValueError("with these weights there is no reward at all; raise one above 0")
        return self


def resolve_exploring(values: Values, pictures: bool = False) -> ExploreConfig:
    """The defaults, the preset for the kind of observation and reward, then `values`."""
    curious = ExploreConfig.checked(values).weights[0]
    preset = "pictures" if pictures else "curious-on-vectors" if curious else None
    return ExploreConfig.checked(overridden(PRESETS["exploring"].get(preset, {}), values))
