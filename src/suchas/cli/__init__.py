"""The `suchas` command. Each subcommand is the object `command` of its own module, imported when it is run."""

from __future__ import annotations

import atexit
import gc
from importlib import import_module
from typing import Any

import click

from suchas import __version__
from suchas.errors import SuchasError

COMMANDS = {
    "demo": "See it work, offline, on a few bundled pages.",
    "expand": "Name a few things; get the rest of the set as a table.",
    "fill": "Fill the blank cells of your sheet.",
    "category": "Find what a Wikipedia category lacks.",
    "index": "Read a corpus once, so that each question takes a moment.",
    "serve": "Review and correct results in the browser.",
    "train": "Train a ranker on your own labels.",
    "evaluate": "Measure results against a gold list.",
}
INTERRUPTED = 130  # what shells expect after Ctrl-C


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            near = get_close_matches(args[0], COMMANDS, n=1)
            hint = f'Did you mean "{near[0]}"?' if near else 'To expand a set, put "expand" before the names.'
            ctx.fail(f"There is no command {args[0]!r}. {hint}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (SuchasError, OSError) as error:
            from suchas.export.controls import one_line

            if isinstance(error, BrokenPipeError):
                raise  # click leaves quietly
            raise click.ClickException(one_line(str(error))) from error
        except MemoryError as error:
            raise click.ClickException("Out of memory. Use fewer sources, or index them first.") from error
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(INTERRUPTED)


@click.group(
    "suchas", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, "-V", "--version", prog_name="suchas")
def main() -> None:
    """Name a few things; get the rest of the set as a table, with a source for every cell.

    \b
      suchas demo
      suchas expand Ghana Kenya --from saved-pages/ -o countries.xlsx
      suchas category "Fields Medalists"

    Run "suchas COMMAND --help" for a command's options.
    """
    # At exit Python searches all objects for cycles several times, which takes a tenth of a second after a query.
    atexit.register(gc.freeze)
