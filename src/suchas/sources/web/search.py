"""From seeds to the pages of the web that may list them (Bing et al. 2013, section 3)."""

from __future__ import annotations

import html
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from suchas.errors import SuchasError
from suchas.model import Document, OnSkip, Progress, Seed, Skipped, no_progress
from suchas.sources.web.addresses import FetchError, canonical, host_of
from suchas.sources.web.cache import DAY, Cache
from suchas.sources.web.fetch import Fetcher
from suchas.sources.web.mediawiki import WIKIMEDIA_GAP
from suchas.sources.web.mirrors import is_wikipedia_address, is_wikipedia_copy
from suchas.sources.web.providers import Ddgs, Provider, WikipediaSearch, choose_provider
from suchas.sources.web.queries import PAIRS, nouns, seed_pairs, synthetic_query
from suchas.sources.web.settings import WebSettings
from suchas.sources.web.waiting import cancellable
from suchas.text.folding import fold
from suchas.text.names import variants

WIDER_WEB = "For the wider web, set BRAVE_API_KEY, SERPER_API_KEY or SEARXNG_URL."
_ENOUGH_LISTS = 3  # with fewer pages that name two seeds, search again without the optional terms
_MOST_RESULT_PAGES = 20
_SECONDS_PER_HOST = 60.0
_MIRROR = "a copy of Wikipedia"


class NoHitsError(SuchasError):
    """The provider answered, and knows no page for the seeds."""


def search_web(
    seeds: Sequence[Seed],
    about: str,
    settings: WebSettings,
    on_skip: OnSkip,
    note: Callable[[str], None],
    progress: Progress = no_progress,
    *,
    beyond_wiki: str | None = None,
) -> list[Document]:
    """Search for pairs of the first seeds, and fetch the hits. Pass the entities through `pagination.credit_pages`.

    `beyond_wiki` is the address of a wiki whose gaps are sought. Its pages, Wikipedia's and their mirrors are then left
    out, unless the provider is that wiki's own search.
    """
    pairs = seed_pairs(seeds)
    if not pairs:
        raise SuchasError("Searching the web needs two seeds. Name another member of the set.")
    provider = choose_provider(settings)
    own_hosts: list[str] = []
    if isinstance(provider, WikipediaSearch):
        beyond_wiki, own_hosts = None, [provider.api.url]
        settings = replace(settings, host_delay=min(settings.host_delay, WIKIMEDIA_GAP))
    skipped: list[Skipped] = []
    is_list = partial(_names_two, _spellings(seeds[: 2 * PAIRS]))
    hits = _Hits(provider, settings, progress, beyond_wiki)
    fetcher = Fetcher(
        settings, skipped.append, progress, typed=own_hosts, is_wanted_list=is_list, seconds_per_host=_SECONDS_PER_HOST
    )
    pages: list[Document] = []
    for terms in ([*nouns(about), "list"], []):
        for page in fetcher.fetch(hits.gather([synthetic_query(pair, terms) for pair in pairs])):
            if beyond_wiki is not None and is_wikipedia_copy(page):
                skipped.append(Skipped(page.source, _MIRROR))
            else:
                pages.append(page)
        if _has_enough(pages, is_list):
            break
    for each in skipped:
        on_skip(each)
    if not pages:
        raise _nothing_found(provider, hits, synthetic_query(pairs[0], []), skipped)
    note(f"Searched with {provider.name}: {len(hits.found)} hits.{f' {WIDER_WEB}' if own_hosts else ''}")
    if hits.failure:
        note(f"The search ended early, so the result may be short. {hits.failure}")
    return pages


class _Hits:
    """The distinct addresses that a run's queries have found, up to `max_hits`."""

    def __init__(self, provider: Provider, settings: WebSettings, progress: Progress, beyond_wiki: str | None) -> None:
        self._provider, self._progress, self._beyond_wiki = provider, progress, beyond_wiki
        self._most = settings.max_hits
        self._cache = Cache(settings)
        self.found: dict[str, None] = {}
        self.left_out = 0
        self.failure: SuchasError | None = None

    def gather(self, queries: Sequence[str]) -> list[str]:
        """The new hits: every query's first page, then every query's second, while a page adds any."""
        before = len(self.found)
        seen: dict[str, set[str]] = {query: set() for query in queries}
        for page in range(_MOST_RESULT_PAGES):
            for query in list(seen):
                if self.failure or len(self.found) >= self._most:
                    break
                with cancellable(self._progress) as progress:
                    progress(f"Searching with {self._provider.name}", len(self.found), 0)
                    urls = self._search(query, page)
                if seen[query].issuperset(urls):
                    del seen[query]
                    continue
                seen[query].update(urls)
                self._add(urls)
        return list(self.found)[before:]

    def _search(self, query: str, page: int) -> list[str]:
        key = f"hits {self._provider.cache_key} {page} {query}"
        if (urls := self._cache.get(key)) is not None:
            return urls
        try:
            urls = self._provider.search(query, page)
        except SuchasError as error:
            if not self.found:
                raise
            self.failure = error
            return []
        if self._provider.cache_key and (urls or page):  # an empty first page may be a passing block
            self._cache.put(key, urls, DAY)
        return urls

    def _add(self, urls: list[str]) -> None:
        for given in urls:
            with suppress(FetchError):
                url = canonical(given)
                wiki = self._beyond_wiki
                if wiki is not None and (is_wikipedia_address(url) or host_of(url) == host_of(wiki)):
                    self.left_out += 1
                elif len(self.found) < self._most:
                    self.found[url] = None


def _spellings(seeds: Sequence[Seed]) -> list[list[str]]:
    return [[folded for name in (*variants(seed.name), *seed.aliases) if (folded := fold(name))] for seed in seeds]


def _names_two(seeds: list[list[str]], page: Document) -> bool:
    text = fold(html.unescape(page.content))
    return sum(any(spelling in text for spelling in seed) for seed in seeds) >= 2


def _has_enough(pages: list[Document], is_list: Callable[[Document], bool]) -> bool:
    lists = filter(is_list, pages)
    return all(next(lists, None) for _ in range(_ENOUGH_LISTS))


def _nothing_found(provider: Provider, hits: _Hits, query: str, skipped: list[Skipped]) -> SuchasError:
    if skipped:
        reasons = Counter(each.reason for each in skipped).most_common(3)
        listed = "; ".join(f"{reason} ({count})" for reason, count in reasons)
        return SuchasError(f"None of the {len(hits.found)} hits could be used: {listed}. Give sources with --from.")
    outcome = "no hits, or was blocked," if isinstance(provider, Ddgs) else "no hits"
    outside = " outside Wikipedia" if hits.left_out else ""
    wider = f" {WIDER_WEB}" if isinstance(provider, WikipediaSearch) else ""
    return NoHitsError(
        f"{provider.name} found {outcome}{outside} for {query}. "
        f"Check the spelling, try better-known seeds, or give sources with --from.{wider}"
    )
