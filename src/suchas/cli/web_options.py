"""The flags of every command that may use the network."""

from __future__ import annotations

from functools import wraps
from typing import Any

import click

from suchas.cli.output import note
from suchas.cli.query_options import Command, with_options
from suchas.sources.web.settings import PROVIDERS, WebSettings

_OPTIONS = (
    click.option(
        "--provider",
        type=click.Choice(PROVIDERS, case_sensitive=False),
        help="Who searches the web. Default: the one that is configured, else Wikipedia's search.",
    ),
    click.option(
        "--contact",
        metavar="EMAIL|URL",
        help="How site owners can reach you, or [[User:Name]]; sent in the User-Agent.",
    ),
    click.option("--search-language", metavar="CODE", help="Which Wikipedia to search. Default: en."),
    click.option(
        "--max-hits",
        type=click.IntRange(min=1),
        metavar="N",
        help=f"Fetch at most N search hits. Default: {WebSettings.max_hits}.",
    ),
    click.option(
        "--next-pages",
        type=click.IntRange(min=0),
        metavar="N",
        help=f'Follow at most N "next" links of one list. Default: {WebSettings.next_pages}.',
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(min=0, min_open=True),
        metavar="SECONDS",
        help=f"Give up on a page after this long. Default: {WebSettings.timeout:g}.",
    ),
    click.option(
        "--allow-network",
        "allow_networks",
        multiple=True,
        metavar="CIDR",
        help="A private network that hits, links and redirects may lead to. Repeatable.",
    ),
    click.option(
        "--max-lookups",
        type=click.IntRange(min=0),
        metavar="N",
        help="Search for at most N single names: a category's gaps, or a sheet's rows with blank cells.",
    ),
    click.option("--refresh", is_flag=True, help="Fetch again what is in the cache."),
    click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
)
_SETTINGS = ("provider", "contact", "max_hits", "next_pages", "max_lookups", "timeout", "allow_networks", "refresh")


def web_options(command: Command) -> Command:
    """Add the web flags to a command, which receives them as `web: WebSettings`."""

    @wraps(command)
    def with_settings(*arguments: Any, search_language: str | None, no_cache: bool, **options: Any) -> Any:
        given = {name: value for name in _SETTINGS if (value := options.pop(name)) not in (None, ())}
        if search_language:
            given["language"] = search_language
        if no_cache:
            given["cache"] = None
        web = WebSettings(**given)
        if web.contact and not web.is_identified:
            note(
                f'The contact "{web.contact}" is not an email address, a URL or [[User:Name]], '
                "so Wikimedia will allow only 10 requests a minute."
            )
        return command(*arguments, web=web, **options)

    return with_options(with_settings, _OPTIONS)
