"""A stored policy's episodes, moment by moment."""

from collections.abc import Iterable, Iterator
from itertools import count, cycle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from curious_agent.app.worlds import as_trained, make_world
from curious_agent.errors import CuriousError
from curious_agent.foreign.env import picture_of
from curious_agent.goals.layout import CONTROL_PERIOD, DISTRACTOR
from curious_agent.goals.pose import Pose
from curious_agent.goals.rounds import random_stream
from curious_agent.runs.folder import Trained, command_of, read_policy, read_policy_file
from curious_agent.runs.storage import Stored
from sim_bridge.looks import Looks, frames, looks

DEMO = Path(__file__).with_name("demo.safetensors")
"""`make demo-policy` makes it."""
RENDERING = {"render_mode": "rgb_array"}
Picture = NDArray[np.uint8]


class Moment(NamedTuple):
    caption: str
    scene: dict[str, Pose] | Picture
    """The poses of the frames or, of a Gymnasium id, its own picture."""


class Performance(NamedTuple):
    looks: Looks | None
    """None for a Gymnasium id."""
    episodes: Iterator[Iterable[Moment]]
    """Without end. Each has a moment for each action."""
    period: float
    """s between two moments."""
    skills: int
    """Episodes after which it has shown all that it was asked to."""


def performance(run: Path, module: str | None, seed: int) -> Performance:
    """Of `module`, or of each in turn, on fresh goals."""
    if seed < 0:
        raise CuriousError("the seed must be at least 0")
    if command_of(stored := read_policy_file(run)) == "train":
        return _skills(read_policy(run), module, seed)
    if module:
        raise CuriousError("a run of `explore` has no modules")
    return Performance(None, (_game(stored, seed, n) for n in count()), CONTROL_PERIOD, 1)


def _skills(trained: Trained, module: str | None, seed: int) -> Performance:
    policy, blueprint, _ = trained
    spec = policy.spec
    names = [module] if module else [n for n in spec.names if not n.startswith(DISTRACTOR)]
    chosen = [spec.index(name) for name in names]
    if spec.foreign:
        arguments = blueprint.scene.arguments | RENDERING
        blueprint.scene = blueprint.scene.model_copy(update={"arguments": arguments})
    world = as_trained(make_world(blueprint, 1, seed), trained)

    def episode(number: int, index: int) -> Iterator[Moment]:
        modules, name = np.array([index]), spec.names[index]
        states, act = world.reset(number, "performance", modules), policy.pursuit(modules)
        while not world.ended[0]:
            states = world.step(act(states.observations, states.goals))
            goal = states.goals[0, index]
            scene = world.envs.picture() if spec.foreign else frames(world.envs, name, goal)
            yield Moment(f"{name}: {'reached' if states.succeeded[0] else 'on its way'}", scene)

    episodes = (episode(*each) for each in enumerate(cycle(chosen)))
    period = CONTROL_PERIOD * min(spec.hold, 4)  # Longer holds are shown faster than they are.
    return Performance(None if spec.foreign else looks(world.envs), episodes, period, len(chosen))


def _game(stored: Stored, seed: int, number: int) -> Iterator[Moment]:
    from curious_agent.app.games import ATARI, game  # These need torch.
    from curious_agent.curiosity.play import Play
    from curious_agent.runs.exploration import make_agent
    from curious_agent.runs.explore_config import ExploreConfig

    config, rng = ExploreConfig.checked(stored.header["config"]), random_stream(seed, "", number)
    if not (atari := config.world.startswith(ATARI)):
        config = config.model_copy(update={"arguments": config.arguments | RENDERING})
    envs: Any
    with game(config, 1) as envs:
        agent, play, score = make_agent(config, envs, "cpu"), Play(envs, rng), 0.0
        agent.policy.restore(stored.arrays)
        while not (rollout := play.round(agent.player, 1, rng)).episodes:
            score += rollout.game_rewards.item()
            picture = rollout.after[0, 0, -1] if atari else picture_of(envs.envs[0], config.world)
            yield Moment(f"score: {score:g}", picture)
