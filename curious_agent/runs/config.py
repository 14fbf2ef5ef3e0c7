"""The one schema behind the command line, YAML files, ROS parameters and checkpoints."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, field_validator, model_validator
from ruamel.yaml import YAML

from curious_agent.control.settings import ExplorationSettings, LearnerSettings, ReplaySettings
from curious_agent.errors import CuriousError, unknown
from curious_agent.motivation.settings import PlannerSettings, SelectorSettings, SurpriseSettings
from curious_agent.settings import Settings

Values = dict[str, Any]
"""Some settings, nested as in a YAML file, and not yet checked."""

PRESETS = YAML(typ="safe").load(Path(__file__).with_name("presets.yaml"))
AGENTS: dict[str, dict[str, Values]] = PRESETS["agents"]


class SceneSettings(Settings):
    episode_steps: int | None = Field(default=None, ge=1, le=10_000)
    """Steps in an episode, if not the scene's own number."""
    substep: float | None = Field(default=None, ge=0.0001)
    """Seconds in a physics step, if not the scene's own number."""
    reward: Literal["sparse", "dense"] = "sparse"
    """Only the arena has a dense one."""
    hold: int = Field(default=1, ge=1)
    """Steps for which each action is held. Every one of them counts."""


class StopSettings(Settings):
    """A run ends at the first of these that it meets, counted over all of its resumptions."""

    steps: int | None = Field(default=None, ge=1)
    """Steps played, summed over the worlds."""
    seconds: float | None = Field(default=None, gt=0)
    """Wall time."""
    target: float | None = Field(default=None, gt=0, le=1)
    """Success on every module, or in the arena their mean, confirmed on 200 episodes each."""


class EvaluationSettings(Settings):
    every: int = Field(default=16_000, ge=1)
    """Steps between two evaluations."""
    episodes: int = Field(default=40, ge=1, le=100_000)
    """Episodes of each module."""


class Config(Settings):
    world: str = "hook"
    """The scene to learn."""
    agent: str = "default"
    """The preset that the settings below start from."""
    seed: int = Field(default=0, ge=0, lt=2**63)
    """Of everything that is random."""
    worlds: int = Field(default=64, ge=1, le=1024)
    """Copies of the scene that are played side by side."""
    practice_length: float = Field(default=0.5, gt=0, le=1)
    """Of a training episode, as a share of a full one. Short ones give more attempts per step."""
    checkpoint_seconds: float = Field(default=15, ge=0, le=25)
    """A checkpoint is written after the first round that ends this long after the last one."""
    stop: StopSettings = StopSettings(steps=1_200_000, target=0.9)
    scene: SceneSettings = SceneSettings()
    evaluation: EvaluationSettings = EvaluationSettings()
    selector: SelectorSettings = SelectorSettings()
    planner: PlannerSettings = PlannerSettings()
    surprise: SurpriseSettings = SurpriseSettings()
    exploration: ExplorationSettings = ExplorationSettings()
    replay: ReplaySettings = ReplaySettings()
    learner: LearnerSettings = LearnerSettings()

    @field_validator("agent")
    @classmethod
    def _check_agent(cls, agent: str) -> str:
        if agent not in AGENTS:
            raise ValueError(unknown("agent", agent, AGENTS))
        return agent

    @model_validator(mode="after")
    def _check_combination(self) -> Self:
        sparse = self.scene.reward == "sparse" and self.surprise.reward == "none"
        if self.learner.algorithm == "ddpg" and self.learner.clip_targets and not sparse:
            raise ValueError("learner.clip_targets needs rewards of -1 or 0; turn it off")
        if self.learner.algorithm == "hiro" and (
            self.learner.clip_targets or self.replay.hindsight
        ):
            raise ValueError("hiro needs learner.clip_targets and replay.hindsight to be off")
        return self


def merged(*layers: Values) -> Values:
    """Nested settings laid over one another. The last to give a value wins."""
    result: Values = {}
    for layer in layers:
        for key, value in layer.items():
            if isinstance(value, dict) and isinstance(result.get(key), dict):
                result[key] = merged(result[key], value)
            else:
                result[key] = value
    return result


def resolve(values: Values) -> Config:
    """The defaults, then the scene's preset and the agent's, then `values`."""
    chosen = _validated({key: values[key] for key in values.keys() & {"world", "agent"}})
    agent, world = AGENTS[chosen.agent], chosen.world
    presets = merged(PRESETS["scenes"].get(world, {}), agent.get("all", {}), agent.get(world, {}))
    return _validated(_overridden(presets, values))


def resumed(stored: Config, values: Values) -> Config:
    """The config to go on with. `values` may replace `stop`, and must agree with all else."""
    config = _validated(_overridden(stored.model_dump(), values))
    old, new = flattened(stored.model_dump()), flattened(config.model_dump())
    for key in old:
        if old[key] != new[key] and not key.startswith("stop."):
            raise CuriousError(
                f"this run has {key} = {old[key]}, and cannot resume with {new[key]};"
                " only when it stops can be changed"
            )
    return config


def flattened(values: Values, prefix: str = "") -> Values:
    """Nested settings by their dotted names."""
    flat: Values = {}
    for key, value in values.items():
        name = f"{prefix}{key}"
        flat |= flattened(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return flat


def nested(dotted_name: str, value: Any) -> Values:
    """`("learner.width", 64)` as `{"learner": {"width": 64}}`."""
    key, _, rest = dotted_name.partition(".")
    return {key: nested(rest, value) if rest else value}


def _overridden(base: Values, values: Values) -> Values:
    """Like `merged`, but any limit in `values` replaces all of those in `base`."""
    return merged({k: v for k, v in base.items() if k != "stop" or k not in values}, values)


def _validated(values: Values) -> Config:
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "value_error":
            problem = str(first["ctx"]["error"])
        elif first["type"] == "model_type":
            problem = f"expected a group of settings, got {first['input']!r:.60}"
        else:
            problem = f"{first['msg'].lower()}, got {first['input']!r:.60}"
        place = ".".join(map(str, first["loc"])) or "config"
        raise CuriousError(f"{place}: {problem}") from None
