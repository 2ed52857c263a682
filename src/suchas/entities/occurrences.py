"""The places in a corpus that spell each candidate, and the quotes that show it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.arrays.pairs import pack
from suchas.arrays.ragged import changes, find, places
from suchas.entities.spelling import tidy
from suchas.model import Evidence, Record, RecordSet
from suchas.query.search import Search
from suchas.steps import Candidates

_MENTIONS_READ = 5
MOST_EVIDENCE = 4
_CAREFUL_VOTES = 3  # a title or a record spells a name with more care than a mention does, and keeps the dot of ".NET"


class Occurrences:
    """Places that show each of some candidates: where extractors found it, then other lists and mentions.

    `names` holds each row's spellings, with repeats. `lower_case` is whether the best rows are mostly written so.
    """

    def __init__(
        self,
        search: Search,
        candidates: Candidates,
        rows: np.ndarray,
        records: dict[int, list[tuple[RecordSet, Record]]],
        closely_read: int,
    ) -> None:
        self._corpus, self._closely_read = search.corpus, closely_read
        corpus = search.corpus
        terms = candidates.terms[rows]
        seen = [*self._proposed(candidates, rows)]
        cited = sum(len(owner) for owner, _, _ in seen)
        shown = np.bincount(np.concatenate([rows[:0], *(owner for owner, _, _ in seen)]), minlength=len(rows)) > 0
        known, close = terms < corpus.term_count, np.arange(len(rows)) < closely_read
        trusted = np.concatenate([rows[:0], *(found.lists for found in candidates.extractions.values())])
        seen.append(self._entries(trusted, terms[:closely_read]))
        cited += len(seen[-1][0])
        owner, docs = corpus.subject_of.gather(terms[known], 1)
        titles = np.flatnonzero(known)[owner], corpus.doc_starts[docs], corpus.subject_sizes[docs]
        for which, most in ((known & close, _MENTIONS_READ), (known & ~close & ~shown, 1)):
            owner, first = corpus.mentions.gather(terms[which], most)
            seen.append((np.flatnonzero(which)[owner], first, corpus.size_at[first]))
        seen.append(titles)
        owner, first, size = (np.concatenate(column).astype(np.int64) for column in zip(*seen, strict=True))
        order = np.argsort(owner, kind="stable")
        self._owner, self._first, self._last = owner[order], first[order], (first + size)[order]
        # A mention anywhere shows a spelling, but is evidence only where there is no better.
        self._cited = (order < cited) | changes(self._owner)
        self._records = [records.get(term, ()) for term in terms.tolist()]
        self.names: list[list[str]] = [[record.name for _, record in held] * _CAREFUL_VOTES for held in self._records]
        spellings = corpus.texts.spellings(self._first, self._last)
        lower = np.array([spelling[:1].islower() for spelling in spellings], bool)
        best = self._cited & (self._owner < closely_read)
        self.lower_case = bool(2 * np.count_nonzero(lower & best) > np.count_nonzero(best))
        if not self.lower_case:  # the "c." of "c. 1563" is no evidence for the language C
            capitalised = np.bincount(self._owner[self._cited & ~lower], minlength=len(rows)) > 0
            self._cited &= ~(lower & capitalised[self._owner])
        for row, spelling in zip(self._owner.tolist(), spellings, strict=True):
            self.names[row].append(tidy(spelling))
        for row in titles[0].tolist():
            self.names[row] += self.names[row][-1:] * _CAREFUL_VOTES

    def _proposed(self, candidates: Candidates, rows: np.ndarray) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        seen = []
        for name, found in candidates.extractions.items():
            at = candidates.footprint[name][rows]
            owner = np.flatnonzero((at >= 0) & (np.append(found.tokens, -1)[at] >= 0))
            first = found.tokens[at[owner]]
            size = self._corpus.size_at[first] if found.sizes is None else found.sizes[at[owner]]
            seen.append((owner[size > 0], first[size > 0], size[size > 0]))
        return seen

    def _entries(self, lists: np.ndarray, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The terms' first few entries in some lists."""
        corpus, order = self._corpus, np.argsort(terms)
        slots = corpus.lists.slots(lists)[1]
        at = find(terms[order], corpus.lists.values[slots])
        owner, slots = order[at[at >= 0]], slots[at >= 0]
        by_owner = np.argsort(owner, kind="stable")
        kept = by_owner[places(owner[by_owner]) < MOST_EVIDENCE]
        return owner[kept], corpus.entry_tokens[slots[kept]], corpus.entry_sizes[slots[kept]]

    def evidence(self, groups: Sequence[Sequence[int]]) -> list[tuple[Evidence, ...]]:
        """For each group of rows, one quote from each of its first few sources."""
        group_of = np.full(len(self.names), -1)
        group_of[[row for group in groups for row in group]] = np.repeat(np.arange(len(groups)), list(map(len, groups)))
        picked = np.flatnonzero(self._cited & (group_of[self._owner] >= 0))
        pairs = pack(group_of[self._owner[picked]], self._corpus.docs_at(self._first[picked]))
        picked = picked[np.sort(np.unique(pairs, return_index=True)[1])]
        picked = picked[
            places(self._owner[picked]) < np.where(self._owner[picked] < self._closely_read, MOST_EVIDENCE, 1)
        ]
        found = [
            {
                some.source: Evidence(some.source, r.quote, some.retrieved)
                for row in group
                for some, r in self._records[row]
            }
            for group in groups
        ]
        quoted = self._corpus.texts.evidence(self._first[picked], self._last[picked])
        for group, evidence in zip(group_of[self._owner[picked]].tolist(), quoted, strict=True):
            found[group].setdefault(evidence.source, evidence)
        return [tuple(sources.values())[:MOST_EVIDENCE] for sources in found]
