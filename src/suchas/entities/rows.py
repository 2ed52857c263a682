"""From scored terms to rows: one for each thing, with its best spelling and its evidence."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import best
from suchas.entities.found import Found
from suchas.entities.merging import group_variants, runs_of_names, set_names
from suchas.entities.occurrences import Occurrences
from suchas.entities.short_names import full_names
from suchas.entities.spelling import rank_spellings, spell_seed
from suchas.model import ACCEPTED, Record, RecordSet
from suchas.query.search import Search
from suchas.steps import Candidates, Member
from suchas.text.folding import key
from suchas.text.names import is_surname_of, with_and_without

_CLOSELY_READ = 500  # terms whose spelling and evidence are drawn from several places
_SPARE = 1.06  # terms read for each entity wanted, since variants merge


def from_terms(search: Search, candidates: Candidates, scores: np.ndarray, most: int) -> list[Found]:
    """The seeds that the corpus has, then the best things: `most` in all, or more if there are more seeds."""
    seed_of = {term: seed for seed, terms in reversed(list(enumerate(search.seed_terms))) for term in terms.tolist()}
    seed_of = _seeds_with_kind(search) | seed_of
    records = _records_by_term(search, candidates)
    seed_of = {term: held[0][1].seed for term, held in records.items() if held[0][1].seed is not None} | seed_of
    scores = np.where(np.isin(candidates.terms, list(seed_of)), 1.0, np.minimum(scores, 0.999))
    rows = best(scores, int(_SPARE * most) + len(seed_of) + 80)
    close = min(int(np.count_nonzero(scores >= ACCEPTED / 2)) + _CLOSELY_READ // 20, _CLOSELY_READ)
    occurrences = Occurrences(search, candidates, rows, records, close)
    terms, ranked = candidates.terms[rows].tolist(), scores[rows].tolist()
    own_names = set_names(search.query.about, search.kind)
    groups = _group(search, terms, occurrences, seed_of)
    names = [occurrences.names[group[0]][0] for group in groups]
    runs = runs_of_names(names)
    groups = [
        group
        for n, (group, name) in enumerate(zip(groups, names, strict=True))
        if terms[group[0]] in seed_of or not (n in runs or (own_names and key(name) in own_names))
    ]
    likely = sum(ranked[group[0]] >= ACCEPTED / 2 for group in groups)
    groups, surnames = _join_short_names(search, groups, likely, terms, occurrences, seed_of)
    groups = groups[: max(most, len(search.query.seeds))]

    evidence = occurrences.evidence(groups)
    footprints = _footprints(candidates, rows)
    found = []
    for group, grounds in zip(groups, evidence, strict=True):
        seed = seed_of.get(terms[group[0]])
        seen = [name for row in group if row not in surnames for name in occurrences.names[row]]
        spellings = rank_spellings(seen, occurrences.lower_case)
        spellings += [rank_spellings(occurrences.names[row])[0] for row in group if row in surnames]
        name, *aliases = spellings if seed is None else spell_seed(search.query.seeds[seed].name, spellings)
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


def _seeds_with_kind(search: Search) -> dict[int, int]:
    """The terms that are a seed with the word for its kind. Among rivers, "Amazon River" is the seed "Amazon"."""
    longer = [
        (name, number)
        for number, seed in enumerate(search.query.seeds)
        for name in with_and_without(seed.name, search.kind)
        if len(name) > len(seed.name) and len(search.seed_terms[number])
    ]
    terms = search.corpus.terms([name for name, _ in longer]).tolist() if longer else []
    return {term: number for term, (_, number) in zip(terms, longer, strict=True) if term >= 0}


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


def _group(search: Search, terms: list[int], occurrences: Occurrences, seed_of: dict[int, int]) -> list[list[int]]:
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


def _join_short_names(
    search: Search,
    groups: list[list[int]],
    likely: int,
    terms: list[int],
    occurrences: Occurrences,
    seed_of: dict[int, int],
) -> tuple[list[list[int]], set[int]]:
    """`groups` with each short name joined to its full one, and the rows that are surnames, so only aliases."""
    names = [occurrences.names[group[0]][0] for group in groups]
    joined = dict(enumerate(groups))
    surnames: set[int] = set()
    for short, full in full_names(search.corpus, names, [terms[group[0]] for group in groups], likely).items():
        if short in joined and full in joined and not all(terms[groups[n][0]] in seed_of for n in (short, full)):
            surnames.update(groups[short] if is_surname_of(names[short], names[full]) else ())
            joined[min(short, full)] = joined[min(short, full)] + joined.pop(max(short, full))
    return list(joined.values()), surnames
