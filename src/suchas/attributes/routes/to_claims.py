"""Turn the believed candidates of one column into claims, in the sources' own words."""

from __future__ import annotations

import re

import numpy as np

from suchas.arrays.pairs import count_distinct
from suchas.arrays.ragged import changes, highest, places
from suchas.attributes.claims import Claim, Span, Witness
from suchas.attributes.routes.candidates import ValueCandidates, number
from suchas.attributes.routes.places import Places
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.shapes import Kind
from suchas.attributes.routes.trust import FAINT, Beliefs, pooled
from suchas.attributes.routes.windows import among
from suchas.index.read.corpus import Corpus
from suchas.text.tokens import Mark, mix

_WORTH_SHOWING = 0.25  # the share of a cell's strongest value that a rival needs
_SIGN = re.compile(r"(?:(?<![^\s(])[-−])?[$€£¥₹]?$")
_UNIT = re.compile(r"[%°]?")
# The most strength that a site's best page can give, and that all its others can add.
_ONE_PAGE, _OTHER_PAGES = 2.4, 0.8


def to_claims(where: Places, question: Question, seen: ValueCandidates, beliefs: Beliefs) -> list[Claim]:
    """One claim for each value and site. Its weight is that of all the site's pages together."""
    corpus = where.corpus
    strongest = highest(beliefs.member, beliefs.strength, int(beliefs.member.max()) + 1)[beliefs.member]
    shown = beliefs.strength >= _WORTH_SHOWING * strongest
    at = np.flatnonzero(shown[beliefs.pair] & (beliefs.reliability >= FAINT))
    docs = beliefs.doc[at]
    sites = corpus.doc_sites[docs]
    order = np.lexsort((-beliefs.reliability[at], docs, beliefs.pair[at]))
    order = order[changes(beliefs.pair[at[order]], docs[order])]
    order = order[np.lexsort((-beliefs.reliability[at[order]], sites[order], beliefs.pair[at[order]]))]
    at, sites = at[order], sites[order]
    begins = changes(beliefs.pair[at], sites)
    group = np.cumsum(begins) - 1
    weights = _weights(beliefs.reliability[at], group)
    at, sites = at[begins], sites[begins]
    first, last = _trimmed(corpus, question, seen, at)
    rows = zip(
        *(array.tolist() for array in (seen.member[at], weights, sites, seen.origin[at], first, last)),
        _spellings(where, question, first, last),
        strict=True,
    )
    return [
        Claim(member, question.name, text, weight, Witness(site, origin), Span(corpus.texts, start, end))
        for member, weight, site, origin, start, end, text in rows
    ]


def _weights(reliability: np.ndarray, group: np.ndarray) -> np.ndarray:
    """For each group of one site's pages, best first. However many they are, two good sites outweigh them."""
    rank = places(group)
    said = pooled(reliability, rank)
    best = _ONE_PAGE * np.tanh(said[rank == 0] / _ONE_PAGE)
    others = np.bincount(group, said * (rank > 0))
    return -np.expm1(-best - np.minimum(best, _OTHER_PAGES) * np.tanh(others / _OTHER_PAGES)).round(3)


def _trimmed(
    corpus: Corpus, question: Question, seen: ValueCandidates, at: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Say "Labour" for "Labour Party" if the seeds do."""
    first, last = seen.first[at], seen.last[at]
    if question.shape.kind is not Kind.TEXT:
        return first, last
    padded = among(question.fillers, corpus.word_at[seen.last - 1]) & (seen.last - seen.first > 1)
    theirs = padded[among(question.given, mix(seen.identity, seen.member))]
    if not theirs.any() or any(question.fit(text.split()[-1]) for text in question.texts if text):
        return first, last
    # A value of one member alone is a proper name, such as "Mexico City", unless pages pad the seeds' as a rule.
    _, value = number(mix(seen.identity[at], 0))
    shared = count_distinct(seen.member[at], by=value)[1][value] > 1
    return first, last - (padded[at] & (shared | (theirs.mean() > 0.5)))


def _spellings(where: Places, question: Question, first: np.ndarray, last: np.ndarray) -> list[str]:
    """A span of words lacks the signs of a number: "−5", "$3", "20%"."""
    texts = [" ".join(text.split()) for text in where.corpus.texts.spellings(first, last)]
    if question.shape.kind in (Kind.NUMBER, Kind.TEXT):
        figures = np.flatnonzero(where.corpus.marks[first] & Mark.NUMBER)
        for n, (before, after) in zip(
            figures.tolist(), where.corpus.texts.margins(first[figures], last[figures]), strict=True
        ):
            texts[n] = _SIGN.findall(before)[0] + texts[n] + _UNIT.findall(after)[0]
    return texts
