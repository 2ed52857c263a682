"""Run the record extractor on the pages that are likeliest to list the set."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import best, distinct, tally, totals
from suchas.arrays.witnesses import discount
from suchas.errors import LimitError
from suchas.extractors.records import DEFAULT, RecordConfig, extract_records
from suchas.index.schema import ListKind
from suchas.model import ACCEPTED, Document, RecordSet, Seed
from suchas.query.effort import Effort
from suchas.query.search import Search
from suchas.sources.sites import site_of
from suchas.steps import NOTHING, Extraction
from suchas.text.folding import key


@dataclass(frozen=True)
class RecordExtractor:
    config: RecordConfig = DEFAULT
    name: str = "records"
    effort: Effort | None = None  # in place of what the corpus allows
    weighted: bool = True  # by a record set's seeds and its independence; else each counts 1 (Bing et al., section 4.6)

    def read(self, document: Document, seeds: Sequence[Seed], negatives: Sequence[str] = ()) -> list[RecordSet]:
        """One page's record sets, best first; those that hold a negative example come last."""
        unwanted = set(map(key, negatives))
        found = extract_records(document, seeds, self.config, negatives)
        return sorted(found, key=lambda some: any(key(r.name) in unwanted for r in some.records)) if unwanted else found

    def extract(self, search: Search, earlier: Mapping[str, Extraction]) -> Extraction:
        record_sets = []
        for doc in self._pages(search, earlier).tolist():
            try:
                record_sets += self.read(search.corpus.texts.document(doc), search.query.seeds, search.query.negatives)[
                    :1
                ]
            except LimitError:  # the page's plain lists still count
                continue
        if not record_sets:
            return NOTHING
        members = [
            distinct(search.number([r.name for r in some.records if r.confidence >= ACCEPTED])) for some in record_sets
        ]
        weights = self._weights(record_sets)
        terms, votes = totals(np.concatenate(members), np.repeat(weights / weights.sum(), list(map(len, members))))
        return Extraction(terms, votes, np.full(len(terms), -1), record_sets=tuple(record_sets))

    def _pages(self, search: Search, earlier: Mapping[str, Extraction]) -> np.ndarray:
        """The pages of the best lists, then the others that name the most seeds."""
        corpus = search.corpus
        docs, seeds = tally(np.concatenate([distinct(corpus.docs_at(first)) for first, _ in search.seed_places]))
        lists = np.concatenate([docs[:0], *(extraction.lists for extraction in earlier.values())])
        listing = corpus.list_docs[lists[corpus.list_kinds[lists] != ListKind.SERIES]]
        effort = self.effort or search.effort
        most_pages, most_chars = effort.record_pages, effort.record_chars
        docs, seeds = docs[seeds > 1], seeds[seeds > 1]
        ranked = [*listing[np.isin(listing, docs)].tolist(), *docs[best(seeds, most_pages)].tolist()]
        pages = np.array(list(dict.fromkeys(ranked))[:most_pages], np.int64)
        chars = corpus.doc_chars[pages]
        fits = (chars <= most_chars) | effort.thorough & (np.arange(len(pages)) == 0)
        return pages[fits][np.cumsum(np.minimum(chars[fits], most_chars)) <= most_chars]

    def _weights(self, record_sets: list[RecordSet]) -> np.ndarray:
        if not self.weighted:
            return np.ones(len(record_sets))
        sites = [site_of(some.source) for some in record_sets]
        seeds = np.array([sum(record.seed is not None for record in some.records) for some in record_sets], float)
        repeats = np.array([sites[:n].count(site) for n, site in enumerate(sites)])
        return (seeds + 0.1) ** 2 * discount(repeats) * discount(np.arange(len(sites)), 0.5)
