"""Open a run of `explore`, and train it or test it in this process."""

from collections.abc import Callable, Generator
from pathlib import Path
from statistics import fmean

from curious_agent.app.games import game
from curious_agent.app.request import PathLike, Request, given_values
from curious_agent.app.signals import deferring_stop_signals
from curious_agent.curiosity.play import Play
from curious_agent.curiosity.spaces import is_picture
from curious_agent.errors import CuriousError
from curious_agent.goals.rounds import random_stream
from curious_agent.runs.config import resumed
from curious_agent.runs.course import Standing, watched
from curious_agent.runs.exploration import Exploration, make_agent
from curious_agent.runs.explore_config import ExploreConfig, resolve_exploring
from curious_agent.runs.storage import Stored
from curious_agent.settings import Values

Watcher = Callable[[Standing], object]
TEST_WORLDS, TEST_STEPS = 16, 32
MOST_BYTES = 4e9
"""Of the observations in a round."""


def explore(
    world: str | None = None,
    *,
    reward: str | None = None,
    seed: int | None = None,
    device: str | None = None,
    config: PathLike | Values | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    steps: int | None = None,
    seconds: float | None = None,
    target: float | None = None,
    watch: Watcher | None = None,
) -> Standing:
    """Train as `curious-agent explore` does. The arguments are like those of `train`."""
    flags = {"world": world, "reward": reward, "seed": seed, "device": device}
    stop: Values = {"steps": steps, "seconds": seconds, "target": target}
    values = given_values(config, schema=ExploreConfig, **flags, **stop)
    request = Request(values=values, out=None if out is None else Path(out), resume=resume)
    return watched(exploring(request), watch)


def exploring(request: Request) -> Generator[Standing, None, None]:
    """The status before each round, and at the end."""
    folder, values = request.folder(), request.values
    # A mistake should leave no empty folder behind.
    new = None if folder.path.exists() else _new_config(values)
    with deferring_stop_signals() as signals, folder.locked():
        if saved := folder.checkpoint(request.resume, "explore"):
            config = resumed(ExploreConfig.checked(saved.header["config"]), values)
        else:
            config = new or _new_config(values)
        with game(config, config.worlds) as envs:
            run = Exploration(config, envs, folder, request.started, saved)
            while not (signals or run.ended):
                yield run.status()
                run.advance()
            run.finish()
            yield run.status()


def mean_score(policy: Stored, episodes: int, seed: int) -> float:
    """Of new episodes, with actions drawn as in training. Each world plays its share to the end."""
    config = ExploreConfig.checked(policy.header["config"])
    worlds, rng = min(episodes, TEST_WORLDS), random_stream(seed, "test", 0)
    owed, scores = [len(range(world, episodes, worlds)) for world in range(worlds)], []
    with game(config, worlds) as envs:
        agent, play = make_agent(config, envs, "auto"), Play(envs, rng)
        agent.policy.restore(policy.arrays)
        while any(owed):
            for episode in play.round(agent.player, TEST_STEPS, rng).episodes:
                if owed[episode.world]:
                    owed[episode.world] -= 1
                    scores.append(episode.measures["score"])
    return fmean(scores)


def _new_config(values: Values) -> ExploreConfig:
    """Fitted to the environment, which is checked too."""
    if "world" not in values:
        raise CuriousError("name a Gymnasium id, such as CartPole-v1 or ALE/Breakout-v5")
    with game(resolve_exploring(values), 1) as envs:
        config = resolve_exploring(values, is_picture(envs.single_observation_space))
        make_agent(config, envs, config.device)
        size = 2 * config.worlds * config.ppo.steps * envs.single_observation_space.sample().nbytes
    if size > MOST_BYTES:
        raise CuriousError(
            f"a round would take {size / 1e9:.0f} GB, and may take {MOST_BYTES / 1e9:.0f};"
            " lower worlds or ppo.steps"
        )
    return config
