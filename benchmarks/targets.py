"""Each target beside the figure reached. Run it on an idle machine: `make bench`."""

import io
import os
import platform
import tempfile
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import click

from benchmarks import costs, graph, inner, interfaces, learning, peers, ppo, product, robot, stock
from benchmarks.trial import Seeds, kept

PARTS = {
    part.__name__: part
    for part in (
        *(costs.physics, costs.memory, costs.scaling),
        *(learning.hook, learning.arena, learning.cubes),
        *(learning.distractors, learning.shift, learning.stability, learning.signals),
        *(learning.frugal, learning.ablations, learning.steadiness),
        *(peers.speeds, peers.peers, inner.peak, interfaces.training, interfaces.using),
        *(ppo.atari, ppo.classics),
        *(product.answers, product.sweep, product.init),
        *(stock.pick, stock.mazes, stock.fetch),
        *(robot.transfer, robot.latency, robot.deadlines, robot.stops),
        *(graph.paused, graph.watching, graph.pairs, graph.cycles, graph.kills),
    )
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--seed", "seeds", multiple=True, type=int, default=range(10, 15))
@click.option("--folder", type=Path, help="Keep the results here, and go on from those in it.")
def main(parts: tuple[str, ...], seeds: Seeds, folder: Path | None) -> None:
    """Measure PARTS, or all of them."""
    click.echo(f"{platform.platform()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        (folder := (folder or Path(scratch)).absolute()).mkdir(parents=True, exist_ok=True)
        for name in parts or PARTS:
            click.echo(
                kept(folder, f"{name} {seeds}", partial(_said, name, folder, seeds))[1], nl=False
            )


def _said(name: str, folder: Path, seeds: Seeds, _: Path) -> str:
    click.echo(f"Measuring {name}", err=True)
    with redirect_stdout(io.StringIO()) as said:
        PARTS[name](folder, seeds)
    return said.getvalue()


if __name__ == "__main__":
    main()
