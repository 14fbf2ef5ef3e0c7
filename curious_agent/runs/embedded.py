"""The four parts in one process. One thread plays while the caller's learns."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from curious_agent.goals.rounds import Commands, Episodes, Progress, Weights
from curious_agent.motivation.selector import Selector
from curious_agent.runs.assembly import make_selector
from curious_agent.runs.briefing import Briefing
from curious_agent.runs.run import Run
from curious_agent.runs.world import World


def play_round(
    run: Briefing, world: World, selector: Selector, weights: Weights
) -> tuple[Episodes, Progress]:
    states = run.start(world, weights.round)
    rollout = run.rollout(weights, selector.choose(states))
    while isinstance(answer := rollout.answer(states), Commands):
        states = world.step(answer.actions)
    return answer, selector.observe(answer)


def rounds(run: Run, world: World) -> Iterator[None]:
    """Train until the run ends. Yields after each round, where it is safe to stop."""
    selector = make_selector(run.briefing, run.progress.state)
    play = partial(play_round, run.briefing, world, selector)
    player = ThreadPoolExecutor(max_workers=1)
    try:
        ahead = deque(player.submit(play, weights) for weights in run.weights())
        while not run.ended:
            weights = run.learn(*ahead.popleft().result())
            ahead.append(player.submit(play, weights))
            yield
    finally:
        player.shutdown(cancel_futures=True)
