"""Find seed pairs, such as (Ghana, Accra), and the sentences that hold them. Users need not supply any."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from suchas.arrays.pairs import pack, unpack
from suchas.arrays.ragged import best, distinct, find, tally
from suchas.extractors.patterns.sentences import end_of, has
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count, ListKind
from suchas.model import ACCEPTED
from suchas.query.association import SeedSample, budget, scaled_pmi
from suchas.query.search import Search
from suchas.steps import Extraction
from suchas.text.tokens import Mark

_REACH = 9  # words from the start of one half of a pair to the start of the other
_ROWS = 40  # records, and rows of each table
_TABLES = 3
_ROW_WORDS = 30
_PLACES = 1_200
_ENOUGH = 12  # sentences
_RECURRING = 40


@dataclass(frozen=True)
class SeedPairs:
    """The places where a member and its partner stand close together."""

    members: np.ndarray  # first tokens
    partners: np.ndarray
    known: np.ndarray  # the sorted terms that are taken for members


def find_seed_pairs(search: Search, seeds: SeedSample, earlier: Mapping[str, Extraction]) -> SeedPairs:
    corpus, most = search.corpus, budget(search, _PLACES)
    given = [_from_names(search, seeds, earlier), *(_from_tables(corpus, found.lists) for found in earlier.values())]
    pairs = distinct(np.concatenate(given))
    members, partners = _sentences(corpus, pairs, most)
    if len(members) < _ENOUGH * most // _PLACES:
        more = _recurring(search, seeds, most)
        members, partners = np.concatenate([members, more[0]]), np.concatenate([partners, more[1]])
    return SeedPairs(members, partners, distinct(np.concatenate([search.all_seed_terms, unpack(pairs)[0]])))


def _from_names(search: Search, seeds: SeedSample, earlier: Mapping[str, Extraction]) -> np.ndarray:
    """The pairs that the seeds' attributes and the records' fields spell."""
    given = [search.query.seeds[number] for number in seeds.numbers]
    names = [(seed.name, value) for seed in given for values in seed.attributes.values() for value in values]
    records = (record for found in earlier.values() for region in found.record_sets for record in region.records)
    for record in islice((record for record in records if record.confidence >= ACCEPTED), _ROWS):
        names += [(record.name, fields[0].text) for fields in record.fields.values() if fields]
    if not names:
        return np.zeros(0, np.int64)
    terms = search.corpus.terms([name for pair in names for name in pair]).reshape(-1, 2)
    terms = terms[(terms >= 0).all(axis=1) & (terms[:, 0] != terms[:, 1])]
    return pack(terms[:, 0], terms[:, 1])


def _from_tables(corpus: Corpus, lists: np.ndarray) -> np.ndarray:
    """Each entry of the best columns, with the names that open the other cells of its row."""
    columns = lists[corpus.list_kinds[lists] == ListKind.COLUMN.value][:_TABLES]
    _, slots = corpus.lists.slots(columns, _ROWS)
    first, last = corpus.passage_spans(corpus.passages_at(corpus.entry_tokens[slots]))
    which, token = corpus.mentions_within(first, np.minimum(last, first + _ROW_WORDS))
    members, partners = corpus.lists.values[slots][which], corpus.term_at[token]
    kept = has(corpus, token, Mark.CELL | Mark.LINE) & has(corpus, token, Mark.CAPITAL) & (members != partners)
    return pack(members[kept], partners[kept])


def _nearby(corpus: Corpus, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each of these mentions that is in a sentence, with each other mention near it in that sentence."""
    tokens = np.sort(tokens)
    passages = corpus.passages_at(tokens)
    prose = corpus.passage_is_prose[passages]
    tokens, (first, last) = tokens[prose], corpus.passage_spans(passages[prose])
    which, other = corpus.mentions_within(np.maximum(first, tokens - _REACH), np.minimum(last, tokens + _REACH + 1))
    apart = corpus.term_at[other] != corpus.term_at[tokens][which]
    return tokens[which[apart]], other[apart]


def _sentences(corpus: Corpus, pairs: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Look for each pair around the mentions of its rarer half."""
    members, partners = unpack(pairs)
    counts = corpus.counts[members, Count.PROSE], corpus.counts[partners, Count.PROSE]
    rarer = distinct(np.where(counts[0] <= counts[1], members, partners)[np.minimum(*counts) > 0])
    one, other = _nearby(corpus, corpus.mentions.gather(rarer, max(2 * most // max(len(rarer), 1), 4))[1])
    one, other = np.concatenate([one, other]), np.concatenate([other, one])
    paired = find(pairs, pack(corpus.term_at[one], corpus.term_at[other])) >= 0
    return one[paired], other[paired]


def _recurring(search: Search, seeds: SeedSample, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The sentences in which a seed stands with a name that keeps it company."""
    corpus = search.corpus
    _, first, last = seeds.places(search, most // max(len(seeds), 1) + 1)
    members, partners = _nearby(corpus, first[end_of(corpus, first) == last])
    named = has(corpus, partners, Mark.CAPITAL) & (find(search.all_seed_terms, corpus.term_at[partners]) < 0)
    members, partners = members[named], partners[named]
    seen = pack(corpus.term_at[members], corpus.term_at[partners])
    pairs, together = tally(seen)
    counts = (corpus.counts[terms, Count.PROSE] for terms in unpack(pairs))
    strength = scaled_pmi(together, next(counts), next(counts), len(corpus.word_at))
    kept = find(np.sort(pairs[best(strength, _RECURRING * most // _PLACES)]), seen) >= 0
    return members[kept], partners[kept]
