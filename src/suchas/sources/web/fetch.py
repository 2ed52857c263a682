"""Fetch many pages at once: hosts in parallel, each host's pages in turn. No one page fails the run."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import suppress
from functools import partial

from suchas import limits
from suchas.errors import LimitError
from suchas.markup.diagnose import carries_a_list, why_empty
from suchas.markup.nesting import refuse_deep_nesting
from suchas.model import Document, OnSkip, Progress, Skipped, no_progress
from suchas.sources.joining import join_pages
from suchas.sources.web.addresses import FetchError, canonical, host_of
from suchas.sources.web.crawler import Crawler, Fetched
from suchas.sources.web.pagination import next_link
from suchas.sources.web.settings import WebSettings
from suchas.sources.web.transport import in_background
from suchas.sources.web.waiting import POLL_SECONDS, cancellable

_HOSTS_AT_ONCE = 50
_RUN_CHARS = 256 * limits.MB


def fetch_urls(
    urls: Sequence[str], settings: WebSettings, on_skip: OnSkip, progress: Progress = no_progress
) -> list[Document]:
    """The pages that the user typed. Pass the entities found in them through `Sources.cite_pages`."""
    return Fetcher(settings, on_skip, progress, typed=urls).fetch(urls)


class Fetcher:
    """Fetches the pages of one run, which share its budgets. No page is returned twice.

    `typed` are the addresses that the user gave. "Next" links are followed from the pages that `is_wanted_list`.
    """

    def __init__(
        self,
        settings: WebSettings,
        on_skip: OnSkip,
        progress: Progress,
        *,
        typed: Sequence[str] = (),
        is_wanted_list: Callable[[Document], bool] = lambda page: True,
        seconds_per_host: float = float("inf"),
    ) -> None:
        self._settings, self._on_skip, self._progress = settings, on_skip, progress
        self._is_wanted_list = is_wanted_list
        self._seconds_per_host = seconds_per_host
        self._crawler = Crawler(settings, typed)
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._chars = 0
        self._links_left = max(settings.max_hits, settings.next_pages)
        self._lists: dict[str, list[Document]] = {}  # by the address asked for, as are the skips
        self._skips: dict[str, list[Skipped]] = {}
        self._files: dict[str, list[Document]] = {}
        self._returned: set[str] = set()

    def fetch(self, urls: Sequence[str]) -> list[Document]:
        """The pages in the order of `urls`, each once. The pages of one list come joined."""
        addresses = self._valid(urls)
        by_host: dict[str, list[str]] = {}
        for url in addresses:
            by_host.setdefault(host_of(url), []).append(url)
        self._lists, self._skips, self._files = {}, {}, {}
        self._run(list(by_host.values()), len(addresses))
        for url in addresses:
            for skipped in self._skips.get(url, ()):
                self._on_skip(skipped)
        from_files = [page for url in addresses for page in self._files.get(url, ())]
        return self._distinct([self._lists[url] for url in addresses]) + from_files

    def fetch_each(self, urls: Sequence[str]) -> dict[str, Document]:
        """By its address as given, the page that each led to, after any redirects."""
        self.fetch(urls)
        found: dict[str, Document] = {}
        for url in urls:
            with suppress(FetchError):
                if pages := self._lists[canonical(url)]:
                    found[url] = pages[0]
        return found

    def _valid(self, urls: Sequence[str]) -> list[str]:
        valid: dict[str, None] = {}
        for url in urls:
            try:
                valid[canonical(url)] = None
            except FetchError as error:
                self._on_skip(Skipped(re.sub(r"//[^/]*@", "//", url), str(error)))
        return list(valid)

    def _run(self, queues: list[list[str]], total: int) -> None:
        waiting = queues[::-1]
        running: set[Future[None]] = set()
        try:
            while waiting or running:
                while waiting and len(running) < _HOSTS_AT_ONCE:
                    running.add(in_background(partial(self._fetch_host, waiting.pop())))
                finished, running = wait(running, POLL_SECONDS, FIRST_COMPLETED)
                for task in finished:
                    task.result()
                self._progress("Fetching pages", len(self._lists), total)
        except BaseException:
            self._stopped.set()
            raise

    def _fetch_host(self, urls: list[str]) -> None:
        deadline = time.monotonic() + self._seconds_per_host
        reached: set[str] = set()
        with cancellable(self._raise_if_stopped):
            for url in urls:
                self._lists[url] = [] if url in reached else self._fetch_list(url, deadline)
                reached.update(page.source for page in self._lists[url])

    def _raise_if_stopped(self, step: str, done: int = 0, total: int = 0, /) -> None:
        """The `Progress` of a host's thread. The run's own is only ever called on the caller's thread."""
        if self._stopped.is_set():
            raise CancelledError

    def _fetch_list(self, first: str, deadline: float) -> list[Document]:
        pages: list[Document] = []
        url, skips = first, self._skips.setdefault(first, [])
        try:
            while url and all(url != page.source for page in pages):
                if pages:
                    self._spend_link(len(pages))
                fetched = self._fetch_page(url, deadline, skips.append)
                if fetched.is_file:
                    self._files[first] = fetched.pages
                    break
                (page,) = fetched.pages
                if any(page.content == earlier.content for earlier in pages):
                    break
                pages.append(page)
                url = self._following(pages)
        except (FetchError, LimitError) as error:
            skips.append(Skipped(url, str(error)))
        return pages

    def _following(self, pages: list[Document]) -> str:
        if not self._settings.next_pages or pages[-1].format != "html":
            return ""
        url = next_link(pages[-1])
        return url if url and (len(pages) > 1 or self._is_wanted_list(pages[0])) else ""

    def _spend_link(self, pages_so_far: int) -> None:
        with self._lock:
            if pages_so_far > self._settings.next_pages or not self._links_left:
                raise FetchError('past the budget of "next" links; --next-pages raises it')
            self._links_left -= 1

    def _fetch_page(self, url: str, deadline: float, on_skip: OnSkip) -> Fetched:
        if time.monotonic() > deadline:
            raise FetchError(f"its host had taken {self._seconds_per_host:g} s already")
        if self._chars > _RUN_CHARS:
            raise FetchError(f"the run had fetched {_RUN_CHARS // limits.MB} MB already")
        fetched = self._crawler.get(url, on_skip)
        for page in fetched.pages:
            if page.format == "html":
                refuse_deep_nesting(page.content)
                reason = None if fetched.is_file else why_empty(page.content)
                if reason and (reason.startswith("blocked") or not carries_a_list(page.content)):
                    raise FetchError(reason)
            with self._lock:
                self._chars += len(page.content)
        return fetched

    def _distinct(self, lists: list[list[Document]]) -> list[Document]:
        """Each list joined into a document, less the pages that a longer list or an earlier call has given."""
        kept: dict[int, list[Document]] = {}
        for n, pages in sorted(enumerate(lists), key=lambda each: -len(each[1])):
            if pages and pages[0].source not in self._returned:
                kept[n] = [page for page in pages if page.source not in self._returned]
                self._returned.update(page.source for page in pages)
        return [document for n in sorted(kept) for document in join_pages(kept[n])]
