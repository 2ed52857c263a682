"""The options of every command that takes examples and sources."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import click


def as_typed(argument: str) -> str:
    """Under an ASCII locale, Python keeps an argument's other bytes as surrogates. Terminals send UTF-8."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


_OPTIONS = (
    click.argument("names", nargs=-1, type=as_typed, metavar="[NAME]..."),
    click.option(
        "--seeds",
        "seed_files",
        multiple=True,
        metavar="FILE",
        help='Examples, with any attributes: CSV, TSV, xlsx, JSON, JSON Lines or a plain list. "-" is standard input.',
    ),
    click.option(
        "--from",
        "sources",
        multiple=True,
        metavar="SOURCE",
        help="A file, folder, URL or index to read. Repeat it for more. Without it, the web is searched.",
    ),
    click.option("--about", type=as_typed, metavar="TEXT", help='What the set is, such as "African countries".'),
    click.option(
        "--not",
        "negatives",
        multiple=True,
        type=as_typed,
        metavar="NAME",
        help="A near miss: lists that hold it count less.",
    ),
)


def query_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add them to a command, which receives `names`, `seed_files`, `sources`, `about` and `negatives`."""
    return functools.reduce(lambda command, option: option(command), reversed(_OPTIONS), function)
