"""Starting a run with the skills of an earlier one, whose scene may differ."""

from pathlib import Path

import numpy as np

from curious_agent.app.worlds import make_world, observation_labels
from curious_agent.control.encoder import input_labels
from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import Arrays, Floats, prefixed, section
from curious_agent.goals.modules import WorldSpec
from curious_agent.runs.config import Config, kind_of, resolve
from curious_agent.runs.folder import RunFolder
from curious_agent.runs.world import Blueprint


def inherited(config: Config, blueprint: Blueprint) -> Arrays:
    """What a new learner takes over from `config.init`: its networks and its normaliser.

    Inputs are matched by the names of the objects and modules. New ones start with no weight.
    """
    if not config.init:
        return {}
    header, arrays = RunFolder(Path(config.init).expanduser()).read_checkpoint()
    old_config, state = resolve(header["config"]), section("learner", arrays)
    old_blueprint = Blueprint(**vars(old_config), description=header["description"])
    old, new = (make_world(each, 1, 0).spec for each in (old_blueprint, blueprint))
    _check_alike(config.init, _traits(old_config, old), _traits(config, new))
    old_seen = observation_labels(old_blueprint, old.observation_size)
    new_seen = observation_labels(blueprint, new.observation_size)
    old_inputs, new_inputs = input_labels(old, old_seen), input_labels(new, new_seen)

    def adapted(flat: Floats) -> Floats:
        """Parameters begin with a row for each input."""
        first, rest = np.split(flat, [len(old_inputs) * config.learner.width])
        first = _rearranged(first.reshape(len(old_inputs), -1).T, old_inputs, new_inputs).T
        return np.concatenate([first.ravel(), rest])

    kept = {"normaliser.moments": _rearranged(state["normaliser.moments"], old_seen, new_seen)}
    experts = {new.index(name): old.index(name) for name in set(new.names) & set(old.names)}
    for ours, theirs in experts.items() if config.learner.networks == "per-module" else [(0, 0)]:
        expert = section(f"expert{theirs}", state).items()
        networks = {name: adapted(flat) for name, flat in expert if name.endswith(".parameters")}
        kept |= prefixed(f"expert{ours}", networks)
    return kept


def _rearranged(array: Floats, old: list[str], new: list[str]) -> Floats:
    """With the last axis in the order of the `new` labels, and zeros for those that it lacks."""
    places = {label: index for index, label in enumerate(old)}
    padded = np.concatenate([array, np.zeros_like(array[..., :1])], axis=-1)
    return padded[..., [places.get(label, -1) for label in new]]


def _traits(config: Config, spec: WorldSpec) -> dict[str, object]:
    """What two runs must share."""
    if config.learner.algorithm == "hiro" or config.learner.networks == "all-goals":
        raise CuriousError("init is not for the baselines hiro and her")
    kind = kind_of(config.world)
    names = ("algorithm", "networks", "critics", "layers", "width")
    return {
        "the kind of world": kind,
        "the size of an observation": None if kind == "arm" else spec.observation_size,
        "the size of a goal": spec.goal_size,
        "the size of an action": spec.action_size,
    } | {f"learner.{name}": getattr(config.learner, name) for name in names}


def _check_alike(init: str, old: dict[str, object], new: dict[str, object]) -> None:
    for name in old:
        if old[name] != new[name]:
            raise CuriousError(
                f"cannot start from {init}: {name} is {old[name]} there, and {new[name]} here"
            )
