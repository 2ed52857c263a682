"""From scored terms, or from one page's records, to one named thing each with its evidence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from suchas.arrays.pairs import pack
from suchas.arrays.ragged import best, changes, find, places
from suchas.entities.merging import group_variants
from suchas.entities.spelling import rank_spellings, tidy
from suchas.model import ACCEPTED, Entity, Evidence, Record, RecordSet, Value
from suchas.query.search import Query, Search
from suchas.steps import Candidates, Member
from suchas.text.folding import key

_CLOSELY_READ = 500  # terms whose spelling and evidence are drawn from several places
_MENTIONS_READ = 5
_MOST_EVIDENCE = 4
_CAREFUL_VOTES = 3  # a title or a record spells a name with more care than a mention does, and keeps the dot of ".NET"
_SPARE = 1.06  # terms read for each entity wanted, since variants merge


@dataclass(frozen=True, slots=True)
class Found:
    """A member, and the grounds for it."""

    member: Member
    found_by: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    link: str = ""

    def keys(self) -> set[str]:
        return {key(name) for name in (self.member.name, *self.member.aliases)}

    def entity(self, attributes: Mapping[str, tuple[Value, ...]]) -> Entity:
        member, is_seed = self.member, self.member.seed is not None
        return Entity(
            member.name, member.score, member.aliases, is_seed, self.found_by, self.evidence, attributes, self.link
        )


def from_records(record_set: RecordSet, query: Query) -> list[Found]:
    """One page's list is taken as it stands: two rows are one thing only if they have the same name."""
    things: dict[int | str, list[Record]] = {}
    seeds = {key(record.name): record.seed for record in record_set.records if record.seed is not None}
    for record in record_set.records:
        name = key(record.name) or record.name
        things.setdefault(seeds.get(name, name), []).append(record)
    found = []
    for thing, records in things.items():
        seed = thing if isinstance(thing, int) else None
        name, *aliases = rank_spellings([record.name for record in records])
        if seed is not None:
            name, *aliases = dict.fromkeys([query.seeds[seed].name, name, *aliases])
        score = 1.0 if seed is not None else min(max(record.confidence for record in records), 0.999)
        quotes = dict.fromkeys(record.quote for record in records[:_MOST_EVIDENCE])
        evidence = tuple(Evidence(record_set.source, quote, record_set.retrieved) for quote in quotes)
        found.append(Found(Member(name, tuple(aliases), (), score, seed), ("records",), evidence, records[0].link))
    return sorted(found, key=lambda one: (-one.member.score, one.member.seed or 0))


def from_terms(search: Search, candidates: Candidates, scores: np.ndarray, most: int) -> list[Found]:
    """The seeds that the corpus has, then the best things: `most` in all, or more if there are more seeds."""
    seed_of = {term: seed for seed, terms in reversed(list(enumerate(search.seed_terms))) for term in terms.tolist()}
    records = _records_by_term(search, candidates)
    seed_of = {term: held[0][1].seed for term, held in records.items() if held[0][1].seed is not None} | seed_of
    scores = np.where(np.isin(candidates.terms, list(seed_of)), 1.0, np.minimum(scores, 0.999))
    rows = best(scores, int(_SPARE * most) + len(seed_of) + 80)
    close = min(int(np.count_nonzero(scores >= ACCEPTED / 2)) + _CLOSELY_READ // 20, _CLOSELY_READ)
    occurrences = _Occurrences(search, candidates, rows, records, close)
    terms, ranked = candidates.terms[rows].tolist(), scores[rows].tolist()
    groups = _group(search, terms, occurrences, seed_of)[: max(most, len(search.query.seeds))]

    evidence = occurrences.evidence(groups)
    footprints = _footprints(candidates, rows)
    lower_case = all(seed.name[0].islower() for seed in search.query.seeds)
    found = []
    for group, grounds in zip(groups, evidence, strict=True):
        seed = seed_of.get(terms[group[0]])
        name, *aliases = rank_spellings([name for row in group for name in occurrences.names[row]], lower_case)
        if seed is not None:
            name, *aliases = dict.fromkeys([search.query.seeds[seed].name, name, *aliases])
        known = tuple(terms[row] for row in group if terms[row] < search.corpus.term_count)
        found_by = (
            footprints[group[0]]
            if len(group) == 1
            else tuple(dict.fromkeys(by for row in group for by in footprints[row]))
        )
        link = next((record.link for row in group for _, record in records.get(terms[row], ()) if record.link), "")
        found.append(
            Found(Member(name, tuple(aliases), known, round(ranked[group[0]], 4), seed), found_by, grounds, link)
        )
    return sorted(found, key=lambda one: (-one.member.score, one.member.seed or 0))


def _records_by_term(search: Search, candidates: Candidates) -> dict[int, list[tuple[RecordSet, Record]]]:
    held = [
        (some, record)
        for found in candidates.extractions.values()
        for some in found.record_sets
        for record in some.records
    ]
    by_term: dict[int, list[tuple[RecordSet, Record]]] = {}
    for term, pair in zip(search.number([record.name for _, record in held]).tolist(), held, strict=True):
        by_term.setdefault(term, []).append(pair)
    return by_term


def _footprints(candidates: Candidates, rows: np.ndarray) -> list[tuple[str, ...]]:
    names = list(candidates.footprint)
    codes = sum((candidates.footprint[name][rows] >= 0).astype(np.int64) << n for n, name in enumerate(names))
    listed = np.asarray(codes).tolist()
    decoded = {code: tuple(name for n, name in enumerate(names) if code >> n & 1) for code in set(listed)}
    return [decoded[code] for code in listed]


def _group(search: Search, terms: list[int], occurrences: _Occurrences, seed_of: dict[int, int]) -> list[list[int]]:
    """Rows that are one thing, the best first. A seed's spellings are settled already."""
    corpus = search.corpus
    by_seed: dict[int, list[int]] = {}
    for row, term in enumerate(terms):
        if term in seed_of and occurrences.names[row]:
            by_seed.setdefault(seed_of[term], []).append(row)
    rows = [group[0] for group in by_seed.values()]
    rows += [row for row, term in enumerate(terms) if term not in seed_of and occurrences.names[row]]

    def are_apart(one: int, other: int) -> bool:
        pair = terms[rows[one]], terms[rows[other]]
        if pair[0] in seed_of and pair[1] in seed_of:
            return True
        return max(pair) < corpus.term_count and corpus.are_apart(*pair)

    names = [search.query.seeds[seed].name for seed in by_seed] + [
        occurrences.names[row][0] for row in rows[len(by_seed) :]
    ]
    leaders = {group[0]: group for group in by_seed.values()}
    groups = ([rows[n] for n in group] for group in group_variants(names, are_apart, search.kind))
    return [leaders.get(group[0], group[:1]) + group[1:] for group in groups]


class _Occurrences:
    """Places that show each of some candidates: where extractors found it, then other lists and mentions."""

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
        for row, spelling in zip(self._owner.tolist(), corpus.texts.spellings(self._first, self._last), strict=True):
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
        kept = by_owner[places(owner[by_owner]) < _MOST_EVIDENCE]
        return owner[kept], corpus.entry_tokens[slots[kept]], corpus.entry_sizes[slots[kept]]

    def evidence(self, groups: Sequence[Sequence[int]]) -> list[tuple[Evidence, ...]]:
        """For each group of rows, one quote from each of its first few sources."""
        group_of = np.full(len(self.names), -1)
        group_of[[row for group in groups for row in group]] = np.repeat(np.arange(len(groups)), list(map(len, groups)))
        picked = np.flatnonzero(self._cited & (group_of[self._owner] >= 0))
        pairs = pack(group_of[self._owner[picked]], self._corpus.docs_at(self._first[picked]))
        picked = picked[np.sort(np.unique(pairs, return_index=True)[1])]
        picked = picked[
            places(self._owner[picked]) < np.where(self._owner[picked] < self._closely_read, _MOST_EVIDENCE, 1)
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
        return [tuple(sources.values())[:_MOST_EVIDENCE] for sources in found]
