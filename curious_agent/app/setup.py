"""What a run is: its config and its world, whether it is new or resumed."""

import math
from pathlib import Path

from curious_agent.app.worlds import describe, make_world
from curious_agent.errors import CuriousError
from curious_agent.goals.layout import CONTROL_PERIOD
from curious_agent.goals.modules import WorldSpec
from curious_agent.motivation.surprise import signal_class
from curious_agent.neural.devices import choose_device
from curious_agent.runs.assembly import interest_class
from curious_agent.runs.config import Config, is_scene_file, merged, resolve, resumed
from curious_agent.runs.storage import Stored
from curious_agent.runs.world import Blueprint
from curious_agent.settings import Values

MOST_ACTIONS, LONGEST_HOLD = 100, 10
"""In a foreign episode, actions are held so that there are no more than the first, if that takes
no more than the second."""
STRIDE = 0.03
"""m. A slow gripper's actions are held so that each takes it this far, as a quick one's do."""
HORIZONS = 2.5
"""An episode is this many times 1 / (1 - discount)."""
STEPS_PER_MODULE = 4000
"""Between two evaluations, at least, so that their share of the time does not grow."""


def new_run(values: Values) -> tuple[Config, Blueprint]:
    config = resolve(values)
    choose_device(config.device)  # These three may refuse.
    interest_class(config.selector.rule)
    signal_class(config.surprise.signal)
    description = describe(config)
    spec = make_world(_blueprint(config, description), 1, 0).envs.world_spec
    config = resolve(values, _fitted(spec, description, values))
    return config, _blueprint(config, description)


def resumed_run(saved: Stored, values: Values) -> tuple[Config, Blueprint]:
    """It goes on in its own copy of the scene, wherever the file has gone."""
    stored, description = resolve(saved.header["config"]), saved.header["description"]
    named = str(values.get("world"))
    if is_scene_file(named) and is_scene_file(stored.world) and Path(named).expanduser().exists():
        if describe(stored.model_copy(update={"world": named})) != description:
            raise CuriousError(
                f"{named} is not the scene that this run began with;"
                " leave it out to go on with the run's own copy"
            )
        values = values | {"world": stored.world}
    config = resumed(stored, values)
    return config, _blueprint(config, description)


def _blueprint(config: Config, description: Values) -> Blueprint:
    return Blueprint(world=config.world, scene=config.scene, description=description)


def _fitted(spec: WorldSpec, description: Values, values: Values) -> Values:
    """Defaults that follow from the episode's length, the modules and the gripper's speed."""
    usual = Config()
    hold = min(math.ceil(spec.episode_steps / MOST_ACTIONS), LONGEST_HOLD) if spec.foreign else 1
    every = max(usual.evaluation.every, STEPS_PER_MODULE * len(spec.modules))
    fitted: Values = {"scene": {"hold": hold}, "evaluation": {"every": every}}
    if speed := description.get("gripper_speed"):  # Count in actions what is usually in steps.
        hold = round(STRIDE / (speed * CONTROL_PERIOD))
        fitted = {
            "scene": {"hold": hold},
            "evaluation": {"every": every * hold},
            "replay": {"capacity": usual.replay.capacity * hold},
            "learner": {"updates_per_action": 2 * usual.learner.updates_per_action},
        }
    actions = spec.episode_steps / resolve(values, fitted).scene.hold
    return merged(fitted, {"learner": {"discount": round(max(1 - HORIZONS / actions, 0.9), 5)}})
