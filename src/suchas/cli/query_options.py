"""The options of every command that takes examples and sources."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import click

Command = Callable[..., Any]


def with_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    """`command` under each of these decorators, in the order in which its help lists them."""
    for option in reversed(options):
        command = option(command)
    return command


def as_typed(argument: str) -> str:
    """Under an ASCII locale, Python keeps an argument's other bytes as surrogates. Terminals send UTF-8."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def check_standard_input(*files: str | None) -> None:
    if files.count("-") > 1:
        raise click.UsageError('Standard input can be read once. Give "-" to only one option.')


def from_option(otherwise: str = "the web is searched") -> Callable[[Command], Command]:
    text = f"A file, folder, URL or index to read. Repeat it for more. Without it, {otherwise}."
    return click.option("--from", "sources", multiple=True, metavar="SOURCE", help=text)


_SEEDS = 'Examples, with any attributes: CSV, TSV, xlsx, JSON, JSON Lines or a plain list. "-" is standard input.'
_NOT = "A near miss: lists that hold it count less."
_OPTIONS = (
    click.argument("names", nargs=-1, type=as_typed, metavar="[NAME]..."),
    click.option("--seeds", "seed_files", multiple=True, metavar="FILE", help=_SEEDS),
    from_option(),
    click.option("--about", type=as_typed, metavar="TEXT", help='What the set is, such as "African countries".'),
    click.option("--not", "negatives", multiple=True, type=as_typed, metavar="NAME", help=_NOT),
)


def query_options(command: Command) -> Command:
    """Add them to a command, which receives `names`, `seed_files`, `sources`, `about` and `negatives`."""
    return with_options(command, _OPTIONS)
