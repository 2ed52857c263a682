"""Attributes that the seeds did not show: labelled lines, such as "Lander: Eagle", under the entries of a list."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from suchas.arrays.ragged import changes, distinct
from suchas.attributes.routes.members import Members
from suchas.attributes.routes.windows import Windows, doc_spans
from suchas.text.tokens import Mark

_MOST_LISTS = 12
_MOST_ENTRIES = 600
_CARD_WORDS = 60
_LABEL_WORDS = 3
_FEWEST = 3  # members with one label


class Fact(NamedTuple):
    listed: int  # the list that names the member
    member: int
    label: str
    text: str
    first: int  # tokens
    last: int


def labelled_facts(members: Members, trusted: np.ndarray) -> Iterator[Fact]:
    """Those whose label half the members of a trusted list have, once each."""
    lists, member, windows = _cards(members, trusted)
    lines = np.append(np.flatnonzero(windows.has(Mark.LINE | Mark.CELL) | windows.opens[:-1]), len(windows))
    first = np.flatnonzero(windows.has(Mark.COLON) & windows.has(Mark.SPACE) & ~windows.opens[:-1])
    line = np.searchsorted(lines, first) - 1
    first, line = first[changes(line)], line[changes(line)]
    start, end = lines[line], np.maximum(lines[line + 1], first + 1)
    ends = windows.tokens[end - 1] + 1
    kept = (first - start <= _LABEL_WORDS) & windows.has(Mark.LINE)[start] & ~windows.has(Mark.NUMBER)[start]
    kept &= (members.corpus.marks[ends] & (Mark.LINE | Mark.CELL) > 0) & ~windows.has(Mark.LINE | Mark.CELL)[first]
    card, start, first, ends = (
        windows.owner[first[kept]],
        windows.tokens[start[kept]],
        windows.tokens[first[kept]],
        ends[kept],
    )
    texts = members.corpus.texts
    columns = lists[card].tolist(), member[card].tolist(), texts.spans(start, first), texts.spellings(first, ends)
    facts = list(map(Fact, *columns, first.tolist(), ends.tolist()))

    sure = (member >= 0) & members.accepted[member]
    sizes = Counter(lists[sure].tolist())
    said = Counter(fact[:3] for fact in facts if fact.member < 0 or members.accepted[fact.member])
    counts = Counter((listed, label) for (listed, n, label), times in said.items() if n >= 0 and times == 1)
    for fact in facts:
        # A label that also stands above the first entry comes before its name, and so is another's.
        usual = counts[fact.listed, fact.label] >= max(sizes[fact.listed] / 2, _FEWEST)
        if usual and fact.member >= 0 and (fact.listed, -1, fact.label) not in said:
            yield fact


def _cards(members: Members, trusted: np.ndarray) -> tuple[np.ndarray, np.ndarray, Windows]:
    """Each card's list, its member, and its words up to the next entry. Member -1 has the words above the first."""
    corpus = members.corpus
    lists = trusted[:_MOST_LISTS]
    lists = distinct(lists[(corpus.lists.sizes(lists) > 0) & (corpus.lists.sizes(lists) <= _MOST_ENTRIES)])
    owner, slots = corpus.lists.slots(lists)
    first, member = corpus.entry_tokens[slots].astype(np.int64), members.member_of(corpus.lists.values[slots])
    top, bottom = doc_spans(corpus, corpus.list_docs[lists])
    opens = np.flatnonzero(changes(owner))
    following = np.where(np.roll(changes(owner), -1), bottom[owner], np.roll(first, -1))
    longest = np.minimum(following - first, _CARD_WORDS)
    usual = np.bincount(owner, longest, len(lists)) // corpus.lists.sizes(lists)
    above = np.maximum(first[opens] - usual.astype(np.int64), top)
    named = member >= 0
    windows = Windows(
        corpus,
        np.append((first + corpus.entry_sizes[slots])[named], above),
        np.append((first + longest)[named], first[opens]),
    )
    return np.append(lists[owner[named]], lists), np.append(member[named], np.full(len(lists), -1)), windows
