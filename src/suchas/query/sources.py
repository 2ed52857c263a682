"""The sources of a run, opened: loose documents and built indexes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from suchas.errors import SuchasError
from suchas.index.manifest import is_index
from suchas.index.opening import open_index
from suchas.model import Document, Entity, Progress, Skipped, no_progress
from suchas.sources.citing import credit_pages

if TYPE_CHECKING:
    from suchas.index.read.corpus import Corpus
    from suchas.sources.web.settings import WebSettings


# At an address, these are read as files, as `suchas index` reads them. Anything else is fetched as a page.
_ARCHIVE = re.compile(r"//.*/.*\.(gz|bz2|xz|zstd?|tgz|tar|warc|wet|wacz|zim|parquet|xml)$", re.IGNORECASE)
_NO_SOURCES = "they hold no pages or texts; a file that suchas wrote is read only when it is named itself"


@dataclass(frozen=True)
class Sources:
    """Read once, and usable for any number of queries."""

    documents: tuple[Document, ...] = ()
    indexes: tuple[Corpus, ...] = ()
    skipped: list[Skipped] = field(default_factory=list)
    notes: tuple[str, ...] = ()
    web: WebSettings | None = None  # set only if the user typed addresses, whose links may then be followed
    typed: tuple[str, ...] = ()  # those addresses

    @cached_property
    def corpora(self) -> tuple[Corpus, ...]:
        """The indexes, and the loose documents as one more. They are indexed only when a step needs statistics."""
        from suchas.index.read.corpus import Corpus

        return (*self.indexes, Corpus.of(self.documents, self.skipped.append)) if self.documents else self.indexes

    def cite_pages(self, entities: Iterable[Entity]) -> tuple[Entity, ...]:
        """`entities`, with each quote from a PDF or a paginated list cited by the page that it is on."""
        return credit_pages(entities, self.documents, self._find)

    def _find(self, source: str) -> Document | None:
        loose = (document for document in self.documents if document.source == source)
        return next(chain(loose, filter(None, (index.texts.find(source) for index in self.indexes))), None)


SourceLike = str | os.PathLike[str] | Document | Sources


def open_sources(
    sources: Iterable[SourceLike] | SourceLike,
    *,
    web: WebSettings | None = None,
    progress: Progress = no_progress,
    without: Iterable[str] = (),
) -> Sources:
    """Read files, folders and addresses, and open indexes. Pass the result as `sources=` to ask several questions.

    Folders and patterns pass over the files in `without`, such as the seeds' own sheet, which is no evidence.
    """
    given = [sources] if isinstance(sources, str | os.PathLike | Document | Sources) else list(sources)
    if len(given) == 1 and isinstance(given[0], Sources):
        return given[0]
    if not given:
        raise SuchasError("No sources were given. Name a file, a folder, an address or an index.")
    opened = [source for source in given if isinstance(source, Sources)]
    documents = [d for some in opened for d in some.documents] + [s for s in given if isinstance(s, Document)]
    indexes = [index for some in opened for index in some.indexes]
    skipped = [each for some in opened for each in some.skipped]
    typed_with = next((some.web for some in opened if some.web), None)
    urls: list[str] = []
    paths: list[str] = []
    for location in dict.fromkeys(_location(s) for s in given if not isinstance(s, Document | Sources)):
        if location.lower().startswith(("http://", "https://")):
            (paths if _ARCHIVE.search(re.split("[?#]", location)[0]) else urls).append(location)
        elif is_index(Path(location).expanduser()):
            indexes.append(open_index(location, progress))
        else:
            paths.append(location)
    if paths:
        from suchas.sources.files.documents import read_documents
        from suchas.sources.packed import packed_if_many

        for document in packed_if_many(read_documents(paths, skipped.append, without=without)):
            documents.append(document)
            progress("Reading", len(documents))
    if urls:
        from suchas.sources.web.fetch import fetch_urls
        from suchas.sources.web.settings import WebSettings

        typed_with = web or WebSettings()
        documents += fetch_urls(urls, typed_with, skipped.append, progress)
    if not documents and not indexes:
        reasons = "; ".join(f"{each.source}: {each.reason}" for each in skipped[:3]) or _NO_SOURCES
        raise SuchasError(f"Nothing could be read from the sources ({reasons}).")
    typed = (*(url for some in opened for url in some.typed), *urls)
    return Sources(tuple(documents), tuple(indexes), skipped, web=typed_with, typed=typed)


def _location(source: object) -> str:
    if not isinstance(source, str | os.PathLike):
        raise SuchasError(f"A source is a path or an address, not {type(source).__name__}.")
    return os.fspath(source)
