"""How suchas uses the network. Light to import."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from urllib.parse import quote

from suchas import __version__
from suchas.errors import SuchasError

PROVIDERS = ("brave", "serper", "searxng", "wikipedia", "ddgs")
_CONTACT = re.compile(r"[^\s@]@[^\s@]+\.\w|https?://[^\s/]|\[\[User:[^]]+\]\]")


def _variable(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def _cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(_variable("SUCHAS_CACHE") or user_cache_path("suchas")).expanduser()


@dataclass(frozen=True)
class WebSettings:
    """Every default that names a variable is read from the environment when the settings are made."""

    provider: str = field(default_factory=lambda: _variable("SUCHAS_PROVIDER"))  # "": the one that is configured
    contact: str = field(default_factory=lambda: _variable("SUCHAS_CONTACT"))  # see `is_identified`
    language: str = "en"  # which Wikipedia is searched
    allow_networks: Sequence[str] = field(
        default_factory=lambda: tuple(_variable("SUCHAS_ALLOW_NETWORKS").replace(",", " ").split())
    )
    cache: Path | None = field(default_factory=_cache_folder)
    refresh: bool = False  # write the cache, but do not read it
    max_hits: int = 200
    next_pages: int = 20  # how many "next" links are followed from one page
    max_lookups: int | None = None  # names searched for, a request each, on the wiki and Wikidata; None: a fair number
    timeout: float = 15.0  # seconds for one whole response
    host_delay: float = 1.0  # seconds between two requests to one host

    brave_key: str = field(default_factory=lambda: _variable("BRAVE_API_KEY"), repr=False)
    serper_key: str = field(default_factory=lambda: _variable("SERPER_API_KEY"), repr=False)
    searxng_url: str = field(default_factory=lambda: _variable("SEARXNG_URL"), repr=False)  # may hold a password
    brave_url: str = field(
        default_factory=lambda: _variable("SUCHAS_BRAVE_URL", "https://api.search.brave.com/res/v1/web/search")
    )
    serper_url: str = field(default_factory=lambda: _variable("SUCHAS_SERPER_URL", "https://google.serper.dev/search"))
    wikipedia_url: str = field(
        default_factory=lambda: _variable("SUCHAS_WIKIPEDIA_URL", "https://{language}.wikipedia.org/w/api.php")
    )
    # "": wikidata.org for Wikimedia's wikis, and none for any other, whose names may be private.
    wikidata_url: str = field(default_factory=lambda: _variable("SUCHAS_WIKIDATA_URL"))

    def __post_init__(self) -> None:
        if self.provider and self.provider not in PROVIDERS:
            raise SuchasError(f'There is no search provider "{self.provider}". Choose one of: {", ".join(PROVIDERS)}.')
        for name in ("max_hits", "timeout"):
            if not 0 < getattr(self, name) <= 1_000_000:
                raise SuchasError(f"{name} is {getattr(self, name)}. Give a number above 0, up to a million.")
        for name in ("next_pages", "max_lookups", "host_delay"):
            if not 0 <= (getattr(self, name) or 0) <= 1_000_000:
                raise SuchasError(f"{name} is {getattr(self, name)}. Give a number from 0 to a million.")
        self.networks()

    def networks(self) -> tuple[IPv4Network | IPv6Network, ...]:
        """The private networks that any address may lead to."""
        given = [self.allow_networks] if isinstance(self.allow_networks, str) else self.allow_networks
        try:
            return tuple(ip_network(network, strict=False) for network in given)
        except ValueError as error:
            raise SuchasError(f"Allowed networks: {error}. Write an address, or a range like 10.1.0.0/16.") from None

    @property
    def chosen_provider(self) -> str:
        """The provider that the user named or configured, or ""."""
        configured = {"brave": self.brave_key, "serper": self.serper_key, "searxng": self.searxng_url}
        return self.provider or next((name for name, value in configured.items() if value), "")

    @property
    def is_identified(self) -> bool:
        """Whether Wikimedia counts `contact` as one: it holds an email address, a URL or [[User:Name]]."""
        return bool(_CONTACT.search(self.contact))

    @property
    def user_agent(self) -> str:
        contact = quote(self.contact, safe=" @:/;,+=?&%#<>[]'!")
        return f"suchas/{__version__} ({contact or 'no contact given'}) python-requests"

    @property
    def wikipedia_api(self) -> str:
        return self.wikipedia_url.replace("{language}", self.language)
