"""`suchas demo`."""

from __future__ import annotations

import os
import shlex
import subprocess

import click

from suchas import demo
from suchas.cli import expand
from suchas.cli.output import note


@click.command("demo", context_settings={"ignore_unknown_options": True})
@click.argument("options", nargs=-1, type=click.UNPROCESSED, metavar="[OPTIONS OF EXPAND]")
@click.pass_context
def command(ctx: click.Context, options: tuple[str, ...]) -> None:
    """Find everyone who walked on the Moon, from two examples and a few bundled pages.

    It runs "suchas expand" offline and prints the command. Any option of that command can be added:

    \b
      suchas demo
      suchas demo --top 20
      suchas demo --explain "Michael Collins"
      suchas demo -o report.html
    """
    arguments = ["--seeds", str(demo.SEED_FILE), "--about", demo.ABOUT, "--from", str(demo.PAGES), *options]
    with expand.command.make_context("expand", list(arguments), parent=ctx.parent) as inner:
        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        note("$ " + join(["suchas", "expand", *arguments]))
        note("")
        expand.command.invoke(inner)
