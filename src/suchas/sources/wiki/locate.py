"""Which wiki and which category the user means."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path

from suchas.errors import SuchasError
from suchas.model import OnSkip, Progress
from suchas.sources.files.locations import is_on_web
from suchas.sources.web.mediawiki import MediaWikiApi, NotAWikiError
from suchas.sources.web.settings import WebSettings
from suchas.sources.wiki.dumped import read_dump
from suchas.sources.wiki.live import LiveWiki
from suchas.sources.wiki.titles import title_in
from suchas.sources.wiki.wiki import Wiki
from suchas.sources.wiki.wikidata import WIKIDATA_API, Wikidata

DEFAULT_WIKI = "https://en.wikipedia.org"  # not "en", which may be the name of a folder
_LOOKUPS = 150
_UNIDENTIFIED_LOOKUPS = 25  # Wikimedia may allow only 10 requests a minute to a client that gives no contact
LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple", re.IGNORECASE)
_WIKIPEDIA = re.compile(r"(?:https?://)?([a-z-]+)(?:\.m)?\.wikipedia\.org(?:/|$)", re.IGNORECASE)


def _exists(wiki: str | Path) -> bool:
    """A path that exists always wins over a language code or a host's name, since what it holds may be private."""
    return os.path.lexists(os.path.expanduser(wiki))


def _is_address(text: str) -> bool:
    return is_on_web(text) or (bool(_WIKIPEDIA.match(text)) and not _exists(text))


def is_local(wiki: str | Path) -> bool:
    """Whether `wiki` names files, here or at an address, and not a live wiki."""
    if isinstance(wiki, Path) or _exists(wiki):
        return True
    return bool(re.search(r"\.xml[^/?]*$", wiki)) if _is_address(wiki) else not LANGUAGE_CODE.fullmatch(wiki)


def is_wikipedia(wiki: str | Path) -> bool:
    """Whether `wiki` names a live Wikipedia."""
    return not is_local(wiki) and bool(LANGUAGE_CODE.fullmatch(str(wiki)) or _WIKIPEDIA.match(str(wiki)))


def split_category(category: str, wiki: str | Path) -> tuple[str, str | Path]:
    """The title, and the wiki. A category's address names its wiki, unless another than the default was given."""
    category = category.strip()
    if not _is_address(category):
        return category, wiki
    try:
        title = title_in(category)
    except ValueError:
        raise SuchasError("The category's address is not valid. Copy it again, or give the title.") from None
    if ":" not in title:
        raise SuchasError(f'That address leads to "{title}", not to a category. Give one that ends in Category:Name.')
    return title, category if wiki in (DEFAULT_WIKI, "en") and not _exists(wiki) else wiki


def open_wiki(wiki: str | Path, settings: WebSettings, on_skip: OnSkip, progress: Progress) -> Wiki:
    return read_dump(wiki, on_skip, progress) if is_local(wiki) else open_live(str(wiki), settings)


def open_live(wiki: str, settings: WebSettings) -> LiveWiki:
    """`wiki` is a language code, the address of an api.php, or that of any page on the wiki."""
    *guesses, last = _api_addresses(wiki, settings)
    for address in guesses:
        try:
            return LiveWiki(MediaWikiApi(address, settings))
        except NotAWikiError:
            continue
    return LiveWiki(MediaWikiApi(last, settings))


def searching(wiki: Wiki, settings: WebSettings) -> WebSettings:
    """Settings under which "Wikipedia's search" is this wiki's own or, for a dump, that of the same language."""
    if isinstance(wiki, LiveWiki):
        return replace(settings, wikipedia_url=wiki.api.url)
    wikipedia = _WIKIPEDIA.match(wiki.address)
    return replace(settings, language=(wikipedia[1] if wikipedia else wiki.language).lower())


def may_search(wiki: Wiki, settings: WebSettings) -> bool:
    """Whether the members' names may be searched for. A private dump's go only to a provider that the user chose."""
    return isinstance(wiki, LiveWiki) or bool(_WIKIPEDIA.match(wiki.address)) or settings.chosen_provider != ""


def wikidata_for(wiki: Wiki, settings: WebSettings) -> Wikidata | None:
    """Names from a dump or a private wiki are not sent to wikidata.org unasked."""
    if isinstance(wiki, LiveWiki) and (settings.wikidata_url or wiki.api.is_wikimedia):
        return Wikidata(settings.wikidata_url or WIKIDATA_API, wiki.language, wiki.site_id, settings)
    return None


def most_lookups(wiki: Wiki, settings: WebSettings) -> int | None:
    """How many names may have a request to themselves. A dump answers any number."""
    if not isinstance(wiki, LiveWiki):
        return None
    if settings.max_lookups is not None:
        return settings.max_lookups
    return _UNIDENTIFIED_LOOKUPS if wiki.api.is_wikimedia and not settings.is_identified else _LOOKUPS


def _api_addresses(wiki: str, settings: WebSettings) -> list[str]:
    if is_wikipedia(wiki):
        wikipedia = _WIKIPEDIA.match(wiki)
        return [replace(settings, language=(wikipedia[1] if wikipedia else wiki).lower()).wikipedia_api]
    if script := re.match(r"([^?#]*/)(?:api|index)\.php", wiki):
        return [f"{script[1]}api.php"]
    root = re.sub(r"/wiki/.*|[?#].*", "", wiki).rstrip("/")
    return [f"{root}/w/api.php", f"{root}/api.php"]
