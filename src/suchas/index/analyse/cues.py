"""The words that say what each list is a list of: its header, caption, heading and title."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import highest, numbered, pointers, spread
from suchas.index.analyse.groups import Columns, Groups, tagged
from suchas.index.analyse.layout import Elements
from suchas.index.analyse.readings import Lists
from suchas.index.schema import LABELS, Cue, ListKind
from suchas.text.tokens import Mark, Tokens, Word, mix, tokenise_each

_LABEL_WORDS = 12
_LEAD_IN_WORDS = 4
_NEIGHBOURS = 6


@dataclass(frozen=True)
class Labels:
    """Where each list's labels stand, as spans of words, and the table column that it belongs to."""

    spans: dict[Cue, tuple[np.ndarray, np.ndarray]]
    column: np.ndarray

    def take(self, lists: np.ndarray) -> Labels:
        return Labels(
            {cue: (first[lists], last[lists]) for cue, (first, last) in self.spans.items()}, self.column[lists]
        )


def find_labels(
    tokens: Tokens,
    elements: Elements,
    columns: Columns,
    groups: Groups,
    lists: Lists,
    titles: tuple[np.ndarray, np.ndarray],
) -> Labels:
    start, element = groups.first[lists.item], groups.element[lists.item]
    doc = np.searchsorted(titles[0], start, "right") - 1
    body = titles[1][doc]
    breaks = np.append(np.flatnonzero(tokens.has(Mark.LINE | Mark.CELL)), len(tokens))
    column = columns.of_element[element]
    unheaded = np.array([not header for header in columns.headers])[column]
    end, series = lists.first[lists.starts[1:] - 1], groups.kind[lists.item] == ListKind.SERIES
    lead_in = _lead_in(tokens, breaks, start, body, series, unheaded & ~_has_parts(groups, lists))
    caption = _caption(tokens, elements, breaks, element)
    opening = _opening(tokens, lead_in[0], body)
    spans = {
        Cue.HEADER: lead_in,
        Cue.CAPTION: (np.where(series, opening[0], caption[0]), np.where(series, opening[1], caption[1])),
        Cue.HEADING: _heading(tokens, elements, start, end, body),
        Cue.TITLE: (titles[0][doc], body),
    }
    return Labels(
        {cue: (first, np.minimum(last, first + _LABEL_WORDS)) for cue, (first, last) in spans.items()}, column
    )


def _has_parts(groups: Groups, lists: Lists) -> np.ndarray:
    """Which lists begin with a shorter list, to which the label before them then belongs."""
    sizes = np.bincount(groups.group)[groups.group[lists.item]]
    starts, which = numbered(groups.first[lists.item])
    return sizes > 1.3 / highest(which, 1 / sizes, len(starts))[which]


def _opening(tokens: Tokens, before: np.ndarray, body: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The words before a series's lead-in, in its sentence or else in the one before."""
    sentences = np.flatnonzero(tokens.has(Mark.SENTENCE))
    sentence = sentences[np.maximum(np.searchsorted(sentences, before) - 1, 0)]
    return np.minimum(np.maximum(np.maximum(sentence, before - _LABEL_WORDS), body), before), before


def _lead_in(
    tokens: Tokens, breaks: np.ndarray, start: np.ndarray, body: np.ndarray, series: np.ndarray, wanted: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The end of the line or cell before a list, or the words of the sentence that lead up to a series."""
    sentences = np.flatnonzero(tokens.has(Mark.SENTENCE))
    sentence = sentences[np.searchsorted(sentences, start, "right") - 1]
    line = breaks[np.maximum(np.searchsorted(breaks, start) - 1, 0)]
    first = np.where(series, np.maximum(sentence, start - _LEAD_IN_WORDS), np.maximum(line, start - _LABEL_WORDS))
    return np.where(wanted, np.minimum(np.maximum(first, body), start), start), start


def _caption(
    tokens: Tokens, elements: Elements, breaks: np.ndarray, element: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The first line of the table around a list where that line is one cell: a caption, or a box's title."""
    table = np.flatnonzero(tagged(elements, "table") & (elements.ends > elements.starts))
    first = np.minimum(np.searchsorted(tokens.starts, elements.starts[table]), len(tokens) - 1)
    # A box's title may follow a few one-letter links.
    for _ in range(3):
        first = np.minimum(first + (tokens.ends[first] - tokens.starts[first] == 1), len(tokens) - 1)
    last = breaks[np.searchsorted(breaks, first, "right")]
    titled = np.append(tokens.has(Mark.LINE), True)[last] & (last - first <= _LABEL_WORDS)
    span = np.zeros((2, len(elements.parents)), np.int64)
    span[:, table[titled]] = first[titled], last[titled]
    found, ancestor = np.zeros(len(element), np.int64), element
    for _ in range(14):
        ancestor = elements.parents[ancestor]
        found = np.where(span[1][ancestor] > 0, ancestor, found)
    return span[0][found], span[1][found]


def _heading(
    tokens: Tokens, elements: Elements, start: np.ndarray, end: np.ndarray, body: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The nearest heading above a list or, if the list runs on under others, the one above that."""
    level = sum(rank * tagged(elements, f"h{rank}") for rank in range(1, 7))
    heading = np.flatnonzero(level)
    first, last = (np.append(0, ends) for ends in tokens.within(elements.starts[heading], elements.ends[heading]))
    level, above = np.append(0, np.asarray(level)[heading]), np.zeros(len(first), np.int64)
    for rank in range(2, 7):
        above[level == rank] = np.maximum.accumulate(np.where(level < rank, np.arange(len(first)), 0))[level == rank]
    nearest, final = (np.maximum(np.searchsorted(first, token) - 1, 0) for token in (start, end))
    nearest = np.where((final > nearest) & (level[final] <= level[nearest]), above[nearest], nearest)
    return first[nearest], np.where(first[nearest] >= body, last[nearest], first[nearest])


def label_hashes(tokens: Tokens, labels: Labels, cue: Cue) -> np.ndarray:
    return tokens.hash(*labels.spans[cue])


def find_cues(tokens: Tokens, columns: Columns, labels: Labels) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every cue of every list, as (list, hash), and how many words each of its labels has."""
    headers, first, last = tokenise_each(columns.headers)
    header_hashes = headers.hash(first, last)
    whole = np.where(
        header_hashes[labels.column] > 0, header_hashes[labels.column], label_hashes(tokens, labels, Cue.HEADER)
    )
    words = {cue: _content_words(tokens, *span) for cue, span in labels.spans.items()}
    found = [(owner, cue.of(word)) for cue, (owner, word) in words.items()]
    owner, word = _content_words(headers, first[labels.column], last[labels.column])
    found.append((owner, Cue.HEADER.of(word)))
    counts = np.stack([np.bincount(words[cue][0], minlength=len(whole)) for cue in LABELS], axis=1)
    counts[:, LABELS.index(Cue.HEADER)] += np.bincount(owner, minlength=len(whole))
    for owner, word in (words[Cue.HEADING], words[Cue.TITLE], words[Cue.CAPTION]):
        headed = labels.column[owner] > 0
        found.append((owner[headed], Cue.CROSSED.of(mix(word[headed], whole[owner[headed]]))))
    owner, beside = _beside(columns, labels.column)
    found.append((owner, Cue.BESIDE.of(mix(header_hashes[beside], whole[owner]))))
    owners, hashes = (np.concatenate(column) for column in zip(*found, strict=True))
    return owners, hashes, counts.clip(max=255).astype(np.uint8)


def _content_words(tokens: Tokens, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    owner, word = spread(first, last)
    kept = ~tokens.is_a(Word.FUNCTION_WORDS)[word]
    return owner[kept], tokens.words[word[kept]]


def _beside(columns: Columns, column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    bounds = pointers(np.bincount(columns.table + 1))
    table = columns.table[column] + 1
    owner, other = spread(bounds[table], np.minimum(bounds[table + 1], bounds[table] + _NEIGHBOURS))
    return owner[other != column[owner]], other[other != column[owner]]
