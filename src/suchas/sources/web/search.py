"""From seeds to the pages of the web that may list them (Bing et al. 2013, section 3)."""

from __future__ import annotations

import html
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, zip_longest
from math import ceil

from suchas.errors import SuchasError
from suchas.model import Document, Note, OnSkip, Progress, Seed, Skipped, no_progress
from suchas.sources.web.addresses import FetchError, canonical, host_of
from suchas.sources.web.cache import DAY, Cache
from suchas.sources.web.fetch import Fetcher
from suchas.sources.web.mediawiki import WIKIMEDIA_GAP
from suchas.sources.web.mirrors import is_wikipedia_address, is_wikipedia_copy
from suchas.sources.web.providers import Ddgs, MaybeBlockedError, Provider, WikipediaSearch, choose_provider
from suchas.sources.web.queries import PAIRS, looser_queries, nouns, plain_query, seed_pairs, synthetic_query
from suchas.sources.web.settings import WebSettings
from suchas.sources.web.waiting import cancellable
from suchas.text.folding import fold
from suchas.text.names import variants

WIDER_WEB = "For the wider web, set BRAVE_API_KEY, SERPER_API_KEY or SEARXNG_URL."
_ENOUGH_LISTS = 3  # with fewer pages that name two seeds, the query is loosened
_MOST_RESULT_PAGES = 20
# Shares of `max_hits` that may have been spent when each step ends. The rest is for the new members.
_AFTER_PAIRS, _AFTER_ABOUT, _AFTER_LOOSENING = 0.6, 0.7, 0.85
_MEMBER_PAIRS = 3
_ROWS, _HITS_A_ROW = 50, 3
_SECONDS_PER_HOST = 60.0
_MIRROR = "a copy of Wikipedia"


class NoHitsError(SuchasError):
    """The provider answered, and knows no page for the seeds."""


class WebSearch:
    """One run's searches. They share `max_hits`, and `pages` gathers what they find, each page once.

    `beyond_wiki` is the address of a wiki whose gaps are sought. Its pages, Wikipedia's and their mirrors are then left
    out, unless the provider is that wiki's own search. Pass the entities found through `Sources.cite_pages`.
    """

    def __init__(
        self, seeds: Sequence[Seed], settings: WebSettings, progress: Progress, beyond_wiki: str | None = None
    ) -> None:
        self._seeds = seeds
        self._provider = provider = choose_provider(settings)
        own_hosts: list[str] = []
        if isinstance(provider, WikipediaSearch):
            beyond_wiki, own_hosts = None, [provider.api.url]
            settings = replace(settings, host_delay=min(settings.host_delay, WIKIMEDIA_GAP))
        self._beyond_wiki, self._most = beyond_wiki, settings.max_hits
        self._is_list = partial(_names_two, _spellings(seeds[: 2 * PAIRS]))
        self.pages: list[Document] = []
        self.skipped: list[Skipped] = []
        self.hits = _Hits(provider, settings, progress, beyond_wiki)
        self._fetcher = Fetcher(
            settings,
            self.skipped.append,
            progress,
            typed=own_hosts,
            is_wanted_list=self._is_list,
            seconds_per_host=_SECONDS_PER_HOST,
        )

    def ask_with_seeds(self, about: str) -> None:
        """Search for pairs of seeds and for `about` alone, and more loosely if few pages name two seeds."""
        pairs = seed_pairs(self._seeds)
        if not pairs:
            raise SuchasError("Searching the web needs two seeds. Name another member of the set.")
        queries = [synthetic_query(pair, [*nouns(about), "list"]) for pair in pairs]
        urls = self.hits.gather(queries, self._share(_AFTER_PAIRS), _MOST_RESULT_PAGES)
        urls += self.hits.gather([plain_query(about)], self._share(_AFTER_ABOUT))
        self.fetch(urls)
        if len(self.lists(_ENOUGH_LISTS)) < _ENOUGH_LISTS:
            self.fetch(self.hits.gather(looser_queries(pairs, about), self._share(_AFTER_LOOSENING)))
        if not self.pages:
            raise _nothing_found(self._provider, self.hits, synthetic_query(pairs[0], []), self.skipped)

    def ask_with_members(self, names: Sequence[str], about: str) -> None:
        """Search for pairs of the members found so far, whose lists may not name the seeds."""
        members = [Seed(name) for name in names[: 2 * _MEMBER_PAIRS]]
        pairs = seed_pairs(members if len(members) != 1 else [*members, self._seeds[0]])[:_MEMBER_PAIRS]
        self.fetch(self.hits.gather([synthetic_query(pair, nouns(about)) for pair in pairs], self._most))

    def lists(self, most: int) -> list[Document]:
        """The best hits among the pages that name two seeds."""
        return list(islice(filter(self._is_list, self.pages), most))

    @property
    def can_go_on(self) -> bool:
        return self.hits.failure is None and len(self.hits.found) < self._most

    def fetch(self, urls: Sequence[str]) -> None:
        for page in self._fetcher.fetch(urls):
            if self._beyond_wiki is not None and is_wikipedia_copy(page):
                self.skipped.append(Skipped(page.source, _MIRROR))
            else:
                self.pages.append(page)

    def report(self, on_skip: OnSkip, note: Note) -> None:
        for each in self.skipped:
            on_skip(each)
        wider = f" {WIDER_WEB}" if isinstance(self._provider, WikipediaSearch) else ""
        note(f"Searched with {self._provider.name}: {len(self.hits.found)} hits.{wider}")
        if self.hits.failure:
            note(f"The search ended early, so the result may be short. {self.hits.failure}")

    def _share(self, share: float) -> int:
        return ceil(share * self._most)


def search_web(
    seeds: Sequence[Seed],
    about: str,
    settings: WebSettings,
    on_skip: OnSkip,
    note: Note,
    progress: Progress = no_progress,
    *,
    beyond_wiki: str | None = None,
) -> list[Document]:
    """The pages that the seeds and `about` find. `suchas.api.web` goes on from them to search for new members."""
    search = WebSearch(seeds, settings, progress, beyond_wiki)
    search.ask_with_seeds(about)
    search.report(on_skip, note)
    return search.pages


def search_rows(
    rows: Sequence[tuple[str, Sequence[str]]],
    about: str,
    settings: WebSettings,
    on_skip: OnSkip,
    note: Note,
    progress: Progress = no_progress,
    *,
    fetched: Collection[str] = (),
) -> list[Document]:
    """A few pages on each row of a sheet, given as its name and the headings of its blank cells.

    Addresses in `fetched` are passed over. A provider that fails ends the search with a note, and raises nothing.
    """
    search = WebSearch((), settings, progress)
    search.hits.passed_over.update(fetched)
    most, asked = _ROWS if settings.max_lookups is None else settings.max_lookups, 0
    urls: list[str] = []
    for name, headings in rows[:most]:
        query = synthetic_query([Seed(name)], plain_query(*nouns(" ".join(headings).replace("_", " ")), about).split())
        urls += search.hits.gather([query], len(urls) + _HITS_A_ROW)
        if search.hits.failure:
            break
        asked += 1
    search.fetch(urls)
    for each in search.skipped:
        on_skip(each)
    if asked < len(rows):
        why = search.hits.failure or f"--max-lookups {len(rows)} searches for them all."
        note(f"Searched for {asked:,} of {len(rows):,} rows with blank cells. {why}")
    return search.pages


class _Hits:
    """The distinct addresses that a run's queries have found. The provider's first failure ends the search."""

    def __init__(self, provider: Provider, settings: WebSettings, progress: Progress, beyond_wiki: str | None) -> None:
        self._provider, self._progress, self._beyond_wiki = provider, progress, beyond_wiki
        self._cache = Cache(settings)
        self._asked: set[str] = {""}
        self.found: dict[str, None] = {}
        self.passed_over: set[str] = set()
        self.on_wikipedia = 0
        self.failure: SuchasError | None = None
        self.suspected_block: SuchasError | None = None

    def gather(self, queries: Sequence[str], most: int, result_pages: int = 1) -> list[str]:
        """New hits, until `most` are found in all: every query's first page, then every query's second, and so on.

        Where a round of pages holds more hits than there is room for, each query gives its best.
        """
        before = len(self.found)
        seen: dict[str, set[str]] = {query: set() for query in queries if query not in self._asked}
        self._asked.update(seen)
        for page in range(result_pages):
            answers = []
            for query in list(seen)[: max(0, most - len(self.found))]:
                urls = [] if self.failure else self._search(query, page)
                if seen[query].issuperset(urls):
                    del seen[query]
                else:
                    seen[query].update(urls)
                    answers.append(urls)
            self._add([url for rank in zip_longest(*answers) for url in rank if url], most)
        return list(self.found)[before:]

    def _search(self, query: str, page: int) -> list[str]:
        key = f"hits {self._provider.cache_key} {page} {query}"
        if (urls := self._cache.get(key)) is not None:
            return urls
        try:
            with cancellable(self._progress) as progress:
                progress(f"Searching with {self._provider.name}", len(self.found), 0)
                urls = self._provider.search(query, page)
        except MaybeBlockedError as error:
            self.suspected_block = error
            return []
        except SuchasError as error:
            self.failure = error
            return []
        if self._provider.cache_key and (urls or page):  # an empty first page may be a passing block
            self._cache.put(key, urls, DAY)
        return urls

    def _add(self, urls: list[str], most: int) -> None:
        for given in urls:
            with suppress(FetchError):
                url = canonical(given)
                wiki = self._beyond_wiki
                if wiki is not None and (is_wikipedia_address(url) or host_of(url) == host_of(wiki)):
                    self.on_wikipedia += 1
                elif len(self.found) < most and url not in self.passed_over:
                    self.found[url] = None


def _spellings(seeds: Sequence[Seed]) -> list[list[str]]:
    return [[folded for name in (*variants(seed.name), *seed.aliases) if (folded := fold(name))] for seed in seeds]


def _names_two(seeds: list[list[str]], page: Document) -> bool:
    text = fold(html.unescape(page.content))
    return sum(any(spelling in text for spelling in seed) for seed in seeds) >= 2


def _nothing_found(provider: Provider, hits: _Hits, query: str, skipped: list[Skipped]) -> SuchasError:
    if skipped:
        reasons = Counter(each.reason for each in skipped).most_common(3)
        listed = "; ".join(f"{reason} ({count})" for reason, count in reasons)
        return SuchasError(f"None of the {len(hits.found)} hits could be used: {listed}. Give sources with --from.")
    if error := hits.failure or hits.suspected_block:
        return error
    outcome = "no hits, or was blocked," if isinstance(provider, Ddgs) else "no hits"
    outside = " outside Wikipedia" if hits.on_wikipedia else ""
    wider = f" {WIDER_WEB}" if isinstance(provider, WikipediaSearch) else ""
    return NoHitsError(
        f"{provider.name} found {outcome}{outside} for {query}. "
        f"Check the spelling, try better-known seeds, or give sources with --from.{wider}"
    )
