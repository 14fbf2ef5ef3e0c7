"""Each target beside the figure reached. Run it on an idle machine: `make bench`."""

import os
import platform
import tempfile
from pathlib import Path

import click

from benchmarks import costs, graph, learning, peers, product, robot, stock
from benchmarks.trial import Seeds

PARTS = {
    part.__name__: part
    for part in (
        *(costs.physics, costs.memory, costs.scaling),
        *(learning.hook, learning.arena, learning.cubes),
        *(learning.distractors, learning.shift, learning.stability, learning.signals),
        *(peers.atari, peers.classics),
        *(product.answers, product.sweep, product.init),
        *(stock.pick, stock.mazes, stock.fetch),
        *(robot.transfer, robot.latency, robot.deadlines, robot.stops),
        *(graph.paused, graph.watching, graph.pairs, graph.cycles, graph.kills),
    )
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--seed", "seeds", multiple=True, type=int, default=range(10, 15))
@click.option("--folder", type=Path, help="Keep the runs here.")
def main(parts: tuple[str, ...], seeds: Seeds, folder: Path | None) -> None:
    """Measure PARTS, or all of them."""
    click.echo(f"{platform.platform()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        (folder := (folder or Path(scratch)).absolute()).mkdir(parents=True, exist_ok=True)
        for name in parts or PARTS:
            PARTS[name](folder, seeds)


if __name__ == "__main__":
    main()
