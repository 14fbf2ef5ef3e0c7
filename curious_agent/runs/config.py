"""The one schema behind the command line, YAML files, ROS parameters and checkpoints."""

import re
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import Field, JsonValue, field_validator, model_validator
from ruamel.yaml import YAML

from curious_agent.control.settings import ExplorationSettings, LearnerSettings, ReplaySettings
from curious_agent.errors import CuriousError, unknown
from curious_agent.foreign.settings import SliceModule
from curious_agent.motivation.settings import PlannerSettings, SelectorSettings, SurpriseSettings
from curious_agent.settings import Name, Settings, Values

Kind = Literal["arm", "arena", "foreign"]
PRESETS = YAML(typ="safe").load(Path(__file__).with_name("presets.yaml"))
AGENTS: dict[str, dict[str, Values]] = PRESETS["agents"]
ONLY_FOR: dict[str, tuple[Kind, ...]] = {
    "substep": ("arm", "arena"),
    "reward": ("arena",),
    "distractors": ("arm",),
    "shift_step": ("arm",),
    "arguments": ("foreign",),
}
"""Settings of `scene` that only some kinds of world have."""
OF_THE_MACHINE = {"device", "threads", "tensorboard"}
"""Settings that a resumed run does not take over."""
AnyConfig = TypeVar("AnyConfig", bound="RunSettings")
KIND_NAMES = {"arm": "the arm's scenes", "arena": "the arena", "foreign": "Gymnasium ids"}


def is_scene_file(world: str) -> bool:
    return world.lower().endswith((".yaml", ".yml"))


def kind_of(world: str) -> Kind:
    """By its name alone. Plain words are a built-in scene; a Gymnasium id has its version."""
    if world == "arena":
        return "arena"
    return (
        "arm"
        if is_scene_file(world) or re.fullmatch(r"\w*(-[a-uw-z][a-z]*)*", world)
        else "foreign"
    )


class SceneSettings(Settings):
    episode_steps: int | None = Field(default=None, ge=1, le=10_000)
    """Steps in an episode, if not the scene's own number."""
    substep: float | None = Field(default=None, ge=0.0001)
    """Seconds in a physics step, if not the scene's own number."""
    reward: Literal["sparse", "dense"] = "sparse"
    """Only the arena has a dense one."""
    hold: int = Field(default=1, ge=1)
    """Steps for which each action is held. Every one of them counts."""
    distractors: int | None = Field(default=None, ge=0)
    """Drifting cubes, each a module, if not the scene's own number."""
    shift_step: int | None = Field(default=None, ge=0)
    """The step at which the scene's sensor shift starts, if not the scene's own number."""
    arguments: dict[str, JsonValue] = Field(default={})
    """For `gymnasium.make`, where the world is a Gymnasium id."""


class StopSettings(Settings):
    """A run ends at the first of these that it meets, counted over all of its resumptions."""

    steps: int | None = Field(default=None, ge=1)
    """Steps played, summed over the worlds."""
    seconds: float | None = Field(default=None, gt=0)
    """Wall time."""
    target: float | None = Field(default=None, gt=0, le=1)
    """Success on every learnable module (in the arena, their mean), confirmed on 200 episodes."""


class EvaluationSettings(Settings):
    every: int = Field(default=16_000, ge=1)
    """Steps between two evaluations. Unless it is given, at least 4,000 for each module."""
    episodes: int = Field(default=40, ge=1, le=100_000)
    """Episodes of each module."""


class RunSettings(Settings):
    """What `train` and `explore` share."""

    seed: int = Field(default=0, ge=0, lt=2**63)
    """Of everything that is random."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    """Where the networks learn. `auto` is any CUDA device for pictures, and else the CPU."""
    checkpoint_seconds: float = Field(default=15, ge=0, le=25)
    """A checkpoint is written after the first round that ends this long after the last one."""
    tensorboard: bool = False
    """Also write the metrics for TensorBoard, into the run folder."""
    stop: StopSettings


class Config(RunSettings):
    world: str = "hook"
    """A built-in scene, a scene file or a Gymnasium id."""
    agent: str = "default"
    """The preset that the settings below start from."""
    init: str | None = None
    """The folder of an earlier run, whose skills this one starts with."""
    worlds: int = Field(default=64, ge=1, le=1024)
    """Copies of the scene that are played side by side."""
    practice_length: float = Field(default=0.5, gt=0, le=1)
    """Of a training episode, as a share of a full one. Short ones give more attempts per step."""
    modules: dict[Name, SliceModule] = Field(default={}, max_length=256)
    """Further modules on a Gymnasium id, as slices of its observation."""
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
        if self.replay.played_goals and self.learner.networks == "per-module":
            raise ValueError("replay.played_goals must be 0 where each module has its own networks")
        if self.learner.algorithm == "hiro" and self.learner.networks == "all-goals":
            raise ValueError("hiro cannot have learner.networks = all-goals")
        return self

    @model_validator(mode="after")
    def _check_world(self) -> Self:
        kind = kind_of(self.world)
        for key in self.scene.model_dump(exclude_defaults=True):
            if kind not in ONLY_FOR.get(key, [kind]):
                kinds = " and ".join(KIND_NAMES[each] for each in ONLY_FOR[key])
                raise ValueError(f"scene.{key} is only for {kinds}, and not for {self.world}")
        if self.modules and kind != "foreign":
            raise ValueError("modules is only for Gymnasium ids; a scene has its own in its file")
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


def resolve(values: Values, fitted: Values | None = None) -> Config:
    """The defaults, those `fitted` to the world, its kind's preset, the agent's, then `values`."""
    chosen = Config.checked({key: values[key] for key in values.keys() & {"world", "agent"}})
    agent, kind = AGENTS[chosen.agent], kind_of(chosen.world)
    presets = [PRESETS["worlds"].get(kind, {}), agent.get("all", {}), agent.get(kind, {})]
    return Config.checked(overridden(merged(fitted or {}, *presets), values))


def resumed(stored: AnyConfig, values: Values) -> AnyConfig:
    """The config to go on with. `values` may say when it stops and what it runs on; no more."""
    config = stored.checked(overridden(stored.model_dump(exclude=OF_THE_MACHINE), values))
    old, new = flattened(stored.model_dump()), flattened(config.model_dump())
    for key in old | new:
        if old.get(key) != new.get(key) and key.partition(".")[0] not in {"stop", *OF_THE_MACHINE}:
            raise CuriousError(
                f"this run has {key} = {old.get(key)}, and cannot resume with {new.get(key)};"
                " only when it stops, the device and tensorboard can be changed"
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


def overridden(base: Values, values: Values) -> Values:
    """Like `merged`, but any limit in `values` replaces all of those in `base`."""
    return merged({k: v for k, v in base.items() if k != "stop" or k not in values}, values)
