"""The `curious-agent` command. Each sub-command imports what it needs, so `--help` is instant."""

import atexit
import gc
import signal
import sys
from typing import Any

import click

from curious_agent.cli import graph, results, training
from curious_agent.cli.options import example
from curious_agent.errors import CuriousError

ENDED_BY_CTRL_C = ("stack", "demo", "play")
"""For them, it is no failure."""


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except CuriousError as error:
            raise click.ClickException(str(error)) from None
        except KeyboardInterrupt:
            sys.exit(0 if context.invoked_subcommand in ENDED_BY_CTRL_C else 128 + signal.SIGINT)


@click.command(epilog=example("completion bash >> ~/.bashrc"))
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes these commands in SHELL."""
    from click.shell_completion import shell_complete

    shell_complete(main, {}, "curious-agent", "_CURIOUS_AGENT_COMPLETE", f"{shell}_source")


@click.group(
    cls=_Commands,
    commands=[
        *(training.train, training.explore, training.sweep, training.reproduce),
        *(results.demo, results.play, results.evaluate, results.report, results.export),
        *(graph.stack, graph.call, completion),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=example("demo", "train hook"),
)
@click.version_option(package_name="curious-agent")
def main() -> None:
    """A robot arm that teaches itself its skills."""
    atexit.register(gc.freeze)  # Sweeping up all of torch would hold up the exit.
