"""Where the members stand in a corpus: their mentions, and what stands near those."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from suchas.arrays.hashes import number_hashes
from suchas.arrays.pairs import count_distinct, pack
from suchas.arrays.ragged import changes, distinct, find, spread
from suchas.attributes.routes.keywords import Keywords
from suchas.attributes.routes.names import Form, Mentions, Names
from suchas.attributes.routes.own_pages import OwnPages, leads, own_pages
from suchas.attributes.routes.windows import Windows, among, fair_share, ranks
from suchas.model import ACCEPTED
from suchas.query.search import Search
from suchas.steps import Member
from suchas.text.folding import key
from suchas.text.tokens import Mark, mix

# How many mentions are looked at: so many, and so many more for each member. The commonest names are sampled.
_MENTIONS, _MENTIONS_PER_MEMBER = 60_000, 90
_PHRASES, _PHRASES_PER_MEMBER = 15_000, 20  # likewise places that the index does not know as mentions
_DOUBTFUL_SHARE = 0.25  # of the reading that a member gets, if it is under the cut-off
_AROUND = 20  # words
_EARLY = 70  # words of a page
_OPENING = 14  # words of a page, in which it names its subject in full
_SERIES_GAP = 20  # words
_MOST_IN_PAGE = 5
_WELL_KNOWN = 100  # mentions, past which only so many other places are looked at
_MOST_POSTINGS = 6000  # of a name's rarest word, among which titles are looked for


class Members:
    def __init__(self, search: Search, members: Sequence[Member], hidden: Sequence[int] = ()) -> None:
        """The documents `hidden` are not read. Training hides the table that it takes the right values from."""
        self.search, self.corpus, self.members, self.count = search, search.corpus, members, len(members)
        self.hidden = np.array(sorted(hidden), np.int64)
        self.accepted = np.array([member.score >= ACCEPTED or member.seed is not None for member in members], bool)
        self.attention = np.where(self.accepted, 1, _DOUBTFUL_SHARE)
        seeds = search.query.seeds
        self.given = [seeds[member.seed].attributes if member.seed is not None else {} for member in members]

    @cached_property
    def names(self) -> Names:
        return Names(self.search, self.members, self.accepted)

    @cached_property
    def pages(self) -> OwnPages:
        return own_pages(self)

    @cached_property
    def namesakes(self) -> np.ndarray:
        """By member: the first that has the same name. Only the rows of a sheet share one."""
        first: dict[str, int] = {}
        return np.array([first.setdefault(key(member.name), n) for n, member in enumerate(self.members)], np.int64)

    def member_of(self, terms: np.ndarray) -> np.ndarray:
        """The first member that each term spells, or -1."""
        spelt = [(term, n) for n, member in enumerate(self.members) for term in member.terms]
        known_terms, owners = np.array(sorted(spelt), np.int64).reshape(-1, 2).T
        return np.append(owners, -1)[find(known_terms, terms)]

    @cached_property
    def mentions(self) -> Mentions:
        """In the order of the text."""
        corpus, parts = self.corpus, [self._other_mentions()]
        for is_accepted, share in ((True, 1), (False, _DOUBTFUL_SHARE**2)):
            for is_short, part in ((False, 1), (True, 0.1)):
                kept = (self.accepted[self.names.owner] == is_accepted) & ((self.names.form == Form.SHORT) == is_short)
                known = np.flatnonzero(kept & (self.names.terms >= 0))
                total = share * part * (_MENTIONS + _MENTIONS_PER_MEMBER * self.count)
                most = fair_share(corpus.mentions.sizes(self.names.terms[known]), total)
                which, first = corpus.mentions.gather(self.names.terms[known], most)
                which = known[which]
                # The text may spell a name in fewer words, and end there.
                last = np.minimum(first + self.names.phrases.size[which], len(corpus.word_at) - 1)
                parts.append(Mentions(self.names.owner[which], first, last, self.names.form[which]))
        found = Mentions(*map(np.concatenate, zip(*parts, strict=True)))
        found = found.where(np.argsort((found.first * len(Form) + found.form) * self.count + found.member))
        found = found.where(changes(found.first, found.member))
        begins = changes(found.first)
        # A place is the mention of one member, but for rows that have the same name.
        leader = found.where(np.flatnonzero(begins)[np.cumsum(begins) - 1])
        twin = (self.namesakes[found.member] == self.namesakes[leader.member]) & (found.member != leader.member)
        return found.where(
            (begins | twin & (found.form == leader.form)) & ~among(self.hidden, corpus.docs_at(found.first))
        )

    @cached_property
    def postings(self) -> tuple[np.ndarray, np.ndarray]:
        """(which spelling, token) for where a name may start, going by its rarest word."""
        word, place = self.names.phrases.rarest()
        exact = np.flatnonzero((self.names.form == Form.EXACT) & (word >= 0) & self.accepted[self.names.owner])
        total = 2 * (_MENTIONS + _MENTIONS_PER_MEMBER * self.count)
        most = min(_MOST_POSTINGS, fair_share(self.corpus.occurrences.sizes(word[exact]), total))
        which, tokens = self.corpus.occurrences.gather(word[exact], most)
        return exact[which], tokens - place[exact[which]]

    def _other_mentions(self) -> Mentions:
        """Names inside longer ones, or where the index saw no name. Its own mentions come first where both are."""
        which, first = self.postings
        sizes = np.bincount(which, minlength=len(self.names.owner))
        well_known = self.names.frequency[self.names.owner] >= _WELL_KNOWN
        most = np.where(
            well_known, _WELL_KNOWN, fair_share(sizes * ~well_known, _PHRASES + _PHRASES_PER_MEMBER * self.count)
        )
        sampled = np.arange(len(which)) % (-(-sizes // most))[which] == 0
        which, first = which[sampled], first[sampled]
        end = np.minimum(first + self.names.phrases.size[which] + 2, len(self.corpus.word_at) - 1)
        return self.scan(Windows(self.corpus, np.maximum(first - 2, 0), end))

    def scan(self, windows: Windows) -> Mentions:
        """The names that are spelt in some windows, by token."""
        found = self.names.named_in(windows)
        member, first, last, form = found.where(found.form < Form.SHORT)
        first, last = windows.tokens[first], windows.tokens[last - 1] + 1
        marks = self.corpus.marks
        before, own, after = marks[np.maximum(first - 1, 0)], marks[first], marks[last]
        joins = Mark.GAP & ~(Mark.SPACE | Mark.HYPHEN)
        inside = (before & Mark.CAPITAL > 0) & (own & joins == 0) | (after & (joins | Mark.CAPITAL) == Mark.CAPITAL)
        inside |= after & Mark.GAP == Mark.HYPHEN
        return Mentions(member, first, last, np.maximum(form, np.where(inside, Form.INSIDE, Form.VARIANT)))

    @cached_property
    def docs(self) -> np.ndarray:
        """By mention."""
        return self.corpus.docs_at(self.mentions.first)

    @cached_property
    def in_prose(self) -> np.ndarray:
        """By mention."""
        return self.corpus.passage_is_prose[self.corpus.passages_at(self.mentions.first)].astype(bool)

    @cached_property
    def tables(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """By mention: the table that it stands in or -1, that table's cells, and whether they are short."""
        at, count = np.flatnonzero(~self.in_prose), len(self.in_prose)
        table, size, compact = np.full(count, -1), np.zeros(count, np.int64), np.zeros(count, bool)
        table[at], size[at], compact[at] = self.corpus.tables.tables_at(self.mentions.first[at])
        return table, size, compact

    @cached_property
    def in_series(self) -> np.ndarray:
        """By mention: whether other members stand close before and after it, as in a list."""
        close = (np.diff(self.mentions.first) <= _SERIES_GAP) & (np.diff(self.mentions.member) != 0)
        return (np.append(close, False) & np.append(False, close))[: len(self.docs)]

    @cached_property
    def loose(self) -> np.ndarray:
        """The mentions outside tables' short cells. Of one member's in one page, the few likeliest to be in a list."""
        at = np.flatnonzero(~self.tables[2] & (self.mentions.form < Form.SHORT))
        _, pair = number_hashes(mix(self.docs[at], self.mentions.member[at]))
        return at[ranks(pair, 1.0 * ~self.in_prose[at] + 2 * self.in_series[at]) < _MOST_IN_PAGE]

    @cached_property
    def prospects(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The mentions outside tables' short cells, their worth for any column, and their ranks in their members'."""
        at = np.flatnonzero(~self.tables[2])
        member, first, _, form = self.mentions.where(at)
        early = first - self.corpus.doc_starts[self.docs[at]] < _EARLY
        worth = 3 * self.topicality[at] + 0.5 * early + (form == Form.QUALIFIED) - (form >= Form.INSIDE)
        worth += (mix(first, 1) >> np.uint64(54)) / 4096  # among equals, a sample
        return at, worth, ranks(member, worth)

    @cached_property
    def titling(self) -> np.ndarray:
        """The mentions with which the members' own pages open."""
        start = self.corpus.doc_starts[self.pages.doc].astype(np.int64)
        return spread(*(np.searchsorted(self.mentions.first, start + step) for step in (0, _OPENING)))[1]

    def count_in(self, docs: np.ndarray) -> np.ndarray:
        """How many members each document names."""
        known, counts = self._by_doc
        return np.append(counts, 0)[find(known, docs)]

    @cached_property
    def _by_doc(self) -> tuple[np.ndarray, np.ndarray]:
        sure = self.accepted[self.mentions.member] & (self.mentions.form < Form.SHORT)
        return count_distinct(self.mentions.member[sure], by=self.docs[sure])

    @cached_property
    def topic(self) -> Keywords:
        """The words of `about`."""
        topics = sorted((each for each in self.search.topics if len(each.related)), key=lambda each: -each.weight)
        return Keywords(self.corpus, [each.related for each in topics], [each.weight**2 for each in topics])

    @cached_property
    def topicality(self) -> np.ndarray:
        """By mention: the share of the weight of `about` that the words around it have."""
        return np.nan_to_num(self.topic.between(self.mentions.first - _AROUND, self.mentions.first + _AROUND))

    @cached_property
    def opening_words(self) -> np.ndarray:
        """The sorted pairs of a member and a word with which its likeliest page opens."""
        first = self.pages.rank == 0
        lead = leads(self.corpus, self.pages.doc[first], _OPENING)
        return distinct(pack(self.pages.member[first][lead.owner], lead.words))
