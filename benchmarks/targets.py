"""Each target beside the figure reached. Run it on an idle machine: `make bench`."""

import os
import platform
import tempfile
from pathlib import Path

import click

from benchmarks import costs, learning, stock
from benchmarks.trial import Seeds

PARTS = {
    part.__name__: part
    for part in (
        *(costs.physics, costs.memory, costs.scaling),
        *(learning.hook, learning.arena, learning.cubes),
        *(learning.distractors, learning.shift, learning.stability),
        *(stock.pick, stock.mazes, stock.fetch),
    )
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--seed", "seeds", multiple=True, type=int, default=range(10, 15))
def main(parts: tuple[str, ...], seeds: Seeds) -> None:
    """Measure PARTS, or all of them."""
    click.echo(f"{platform.platform()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        for name in parts or PARTS:
            PARTS[name](Path(folder), seeds)


if __name__ == "__main__":
    main()
