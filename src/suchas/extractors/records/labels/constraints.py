"""Rule out the segments that cannot be an attribute's value, going by what all of the seeds' values have in common.

Two records cannot show that fields come in any order or are optional, so position misleads the CRF there. The kind of
text and the words beside it still tell a field. A segment with a tag on both sides is exempt from most of this.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from suchas.extractors.records.arrays import Array, among, sums_between
from suchas.extractors.records.labels.crf import NAME
from suchas.extractors.records.labels.tokens import (
    COLONS,
    DIGIT,
    GLUED,
    LINE,
    LOWER,
    MARK,
    TAGGED,
    UPPER,
    Span,
    Tokens,
    word_hash,
)
from suchas.text.wordlists import MONTHS

_SEPARATORS = frozenset(map(ord, ";|~•·-–—；"))
_SIGNS = frozenset(map(ord, "$€£¥%@"))
_MONTHS = [word_hash(word) for word in MONTHS.split()]
_SPARE_WORDS = 3  # as in "from about $5 each"
_ANY_NUMBER = 10**6


@dataclass(frozen=True, slots=True)
class Constraint:
    """What the seeds' values of one attribute have in common."""

    flanks: tuple[list[int], list[int]]  # the marks and kinds of word that stand before and after them
    cues: tuple[set[int], set[int]]  # the lower-case words among those, such as "by" and "seats"
    has_number: bool
    is_one_number: bool  # all have a number, and none goes on with words after a comma or a full stop
    has_capital: bool
    has_sign: bool
    bare_lines: list[int]  # the lines of a record on which they stand, unless they have a cue word or a label
    is_date: bool  # some have a month in them
    most_words: int  # of a value that is mostly numbers
    separators: list[int]  # the marks that part the seeds' fields and are in none of these values


def learn_constraints(tokens: Tokens, spans: list[Span]) -> dict[int, Constraint]:
    words, kinds, flanks = tokens.words.tolist(), tokens.kinds.tolist(), _flanks(tokens)
    # For each span and side, the boundary and the token outside it.
    sides = {span: ((span.first, span.first - 1), (span.after, span.after)) for span in spans}
    parting = _SEPARATORS & {words[at] for own in sides.values() for edge, at in own if tokens.gaps[edge] != LINE}
    constraints, goes_on = {}, _opens_phrase(tokens)
    for label in {span.label for span in spans} - {NAME}:
        own = [span for span in spans if span.label == label]
        texts, shapes = ([row[span.first : span.after] for span in own] for row in (words, kinds))
        before, after = ([sides[span][side] for span in own] for side in (0, 1))
        word_count = max(len(shape) - shape.count(DIGIT) - shape.count(MARK) for shape in shapes)
        has_number = all(DIGIT in shape and (shape[0] == DIGIT or word_count <= _SPARE_WORDS) for shape in shapes)
        constraints[label] = Constraint(
            ([int(flanks[0][edge]) for edge, _ in before], [int(flanks[1][edge]) for edge, _ in after]),
            (
                {words[at] for edge, at in before if flanks[0][edge] == LOWER},
                {words[at] for edge, at in after if flanks[1][edge] == LOWER},
            ),
            has_number,
            is_one_number=has_number and not any(goes_on[span.first + 1 : span.after].any() for span in own),
            has_capital=not has_number and all(shape[0] == UPPER for shape in shapes),
            has_sign=all(not _SIGNS.isdisjoint(text) for text in texts),
            bare_lines=[
                int(tokens.windows[tokens.window[span.first], 4])
                for span in own
                if int(flanks[0][span.first]) not in (LOWER, *COLONS) and flanks[1][span.after] != LOWER
            ],
            is_date=any(word in _MONTHS for text in texts for word in text),
            most_words=word_count + _SPARE_WORDS if has_number and word_count < 2 else _ANY_NUMBER,
            separators=list(parting.difference(*texts)),
        )
    return constraints


def fitting(tokens: Tokens, constraints: Sequence[Constraint | None], first: Array, after: Array) -> Array:
    """For each segment and each attribute, whether the one may be a value of the other."""
    allowed = np.zeros((len(first), len(constraints)), bool)
    known = [own for own in constraints if own]
    if not known:
        return allowed

    def count(flags: Array) -> Array:
        return sums_between(flags, first, after)

    kinds, words = tokens.kinds, np.append(tokens.words, 0)
    before, following = (flank[edge] for flank, edge in zip(_flanks(tokens), (first, after), strict=True))
    is_tagged = (before == 0) & (following == 0)
    beside = words[first - 1] * (before == LOWER), words[after] * (following == LOWER)
    is_word = (kinds != DIGIT) & (kinds != MARK)
    has_number, has_capital, word_count = (
        count(kinds == DIGIT) > 0,
        count(is_word & (kinds != LOWER)) > 0,
        count(is_word),
    )
    has_date = count(date_commas(tokens)) > 0 if any(own.is_date for own in known) else np.zeros(len(first), bool)
    goes_on, place = sums_between(_opens_phrase(tokens), first + 1, after) > 0, tokens.windows[tokens.window[first], 4]
    # A separator may stand only before a cue word in the seeds' records, as the dash of "Title – ed. Day" does.
    flanks = (flank for own in known for side in (*own.flanks, own.separators) for flank in side)
    delimiters = [0, *(flank for flank in flanks if flank > MARK)]
    is_delimited = among(before, delimiters) & among(following, delimiters) & ~among(following, COLONS)
    for column, own in enumerate(constraints):
        if own is None:
            continue
        # A value is set off on one side as a seed's is, or on both sides as other fields are.
        fits = among(before, own.flanks[0]) | among(following, own.flanks[1])
        fits |= is_delimited & among(place, own.bare_lines)
        fits &= (has_number | (not own.has_number)) & (has_capital | (not own.has_capital)) & (~has_date | own.is_date)
        fits &= ~goes_on | (not own.is_one_number)
        if own.has_sign or (own.has_number and any(other.has_sign for other in known)):
            fits &= (count(among(tokens.words, list(_SIGNS))) > 0) == own.has_sign
        if own.separators:
            fits &= count(among(tokens.words, own.separators)) == 0
        for side in (0, 1):
            if others := {word for other in known for word in other.cues[side]} - own.cues[side]:
                fits &= ~among(beside[side], list(others))
                fits &= (count(among(tokens.words, list(others))) == 0) | (not own.has_number)
        allowed[:, column] = (fits | is_tagged) & (word_count <= own.most_words)
    return allowed


def _opens_phrase(tokens: Tokens) -> Array:
    """Which tokens are a word, other than a month, after a comma or a full stop and a space."""
    opens = np.zeros(len(tokens.words), bool)
    at = np.flatnonzero((tokens.words[:-1] == ord(",")) | (tokens.words[:-1] == ord("."))) + 1
    opens[at] = (tokens.kinds[at] != DIGIT) & (tokens.gaps[at] != GLUED) & ~among(tokens.words[at], _MONTHS)
    return opens


def date_commas(tokens: Tokens) -> Array:
    """Which tokens are the comma of "March 7, 2013"."""
    commas = np.zeros(len(tokens.words), bool)
    commas[2:-1] = (tokens.words[2:-1] == ord(",")) & (tokens.kinds[1:-2] == DIGIT) & (tokens.kinds[3:] == DIGIT)
    at = np.flatnonzero(commas)
    commas[at] = among(tokens.words[at - 2], _MONTHS)
    return commas


def _flanks(tokens: Tokens) -> tuple[Array, Array]:
    """For each boundary, the mark or the kind of word before it and after it; 0 at a tag."""
    kinds = np.concatenate([[0], np.where(tokens.kinds == MARK, tokens.words, tokens.kinds), [0]])
    inside = tokens.gaps < TAGGED
    return kinds[:-1] * inside, kinds[1:] * inside
