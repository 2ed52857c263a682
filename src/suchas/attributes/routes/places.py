"""Where the members stand in the corpus: their mentions, and the pages that are about them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from suchas.arrays.pairs import count_distinct, distinct_pairs
from suchas.arrays.ragged import changes, distinct, find, highest, numbered, order_by, places, pointers, spread
from suchas.attributes.routes.windows import Windows, among
from suchas.attributes.routes.wording import is_about_membership, label_words
from suchas.index.read.corpus import Corpus
from suchas.model import ACCEPTED
from suchas.query.search import Search
from suchas.steps import Member
from suchas.text.tokens import Mark, Word

MOST_MEMBERS = 5000
_MOST_MENTIONS = 100_000
_TRUSTED_LISTS = 60
_LINE_OPENING = 4
_SEARCHED_SEEDS = 4
_LONGEST_PAGE = 20_000
_DOUBTFUL = 30
_NEAR = 12
_COMMON = 25_000  # occurrences; so common a word marks no mention out
_PAGES_PER_NAME = 6
_OPENING_WORDS = 40
_NAMESAKE = 0.6  # a page that is less like the other members' than this share of its member's best is of a namesake


@dataclass(frozen=True)
class Anchors:
    """Mentions of members."""

    member: np.ndarray
    first: np.ndarray
    last: np.ndarray

    def __len__(self) -> int:
        return len(self.member)

    def where(self, kept: np.ndarray) -> Anchors:
        return Anchors(self.member[kept], self.first[kept], self.last[kept])

    def __add__(self, other: Anchors) -> Anchors:
        """Both, in the order of the text."""
        both = Anchors(*(np.append(getattr(self, name), getattr(other, name)) for name in ("member", "first", "last")))
        return both.where(np.argsort(both.first, kind="stable"))


class Places:
    def __init__(self, search: Search, members: Sequence[Member], lists: np.ndarray) -> None:
        self.search, self.corpus, self.lists = search, search.corpus, lists[:_TRUSTED_LISTS].astype(np.int64)
        self.count = len(members)
        self.seeds = {member.seed: n for n, member in enumerate(members) if member.seed is not None}
        self.accepted = np.array([member.score >= ACCEPTED or member.seed is not None for member in members], bool)
        self.store = self.corpus.tables
        # The doubtful members that come next in rank are read about too. The rest get only what tables say.
        self.likely = self.accepted | (np.cumsum(~self.accepted) <= max(_DOUBTFUL, self.accepted.sum() // 2))
        read = sorted({*range(min(len(members), MOST_MEMBERS)), *self.seeds.values()})
        owners = {term: n for n in reversed(read) for term in members[n].terms if 0 <= term < self.corpus.term_count}
        self.terms = np.array(sorted(owners), np.int64)
        self.owners = np.array([owners[term] for term in self.terms.tolist()], np.int64)

    def member_of(self, terms: np.ndarray) -> np.ndarray:
        """The member that each term spells, or -1."""
        found, known = np.full(len(terms), -1), among(self.terms, terms)
        found[known] = self.owners[np.searchsorted(self.terms, terms[known])]
        return found

    def is_member(self, terms: np.ndarray) -> np.ndarray:
        """Which terms spell a member that is not in doubt. A doubtful one may well be another's value."""
        return among(self.terms[self.accepted[self.owners]], terms)

    def names_within(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """Which spans of tokens mention a member that is not in doubt."""
        return np.searchsorted(self._sure_tokens, first) < np.searchsorted(self._sure_tokens, last)

    @cached_property
    def _sure_tokens(self) -> np.ndarray:
        return self.tokens[self.accepted[self.members]]

    def in_layout(self, tokens: np.ndarray) -> np.ndarray:
        """Which tokens stand in a row or a list's line, or near the start of a line that runs on as a sentence."""
        passage = self.corpus.passages_at(tokens)
        start = self.corpus.passage_starts[passage]
        opening = (tokens - start <= _LINE_OPENING) & (self.corpus.marks[start] & Mark.LINE > 0)
        return opening | ~self.corpus.passage_is_prose[passage]

    @cached_property
    def listed(self) -> Anchors:
        """The members' entries in the trusted lists. Some, such as "Curie, Marie", are no mentions."""
        _, slots = self.corpus.lists.slots(self.lists, MOST_MEMBERS)
        member = self.member_of(self.corpus.lists.values[slots])
        first = self.corpus.entry_tokens[slots].astype(np.int64)
        return Anchors(member, first, first + self.corpus.entry_sizes[slots]).where(member >= 0)

    def doubt_in(self, members: np.ndarray, items: np.ndarray) -> np.ndarray:
        """How readily a list of so many items matches a seed by chance, if so many are members. At most 1."""
        return 1 - 0.6 * members / np.maximum(items, 1) * np.sqrt(np.minimum(members / max(self.accepted.sum(), 8), 1))

    @cached_property
    def _seed_spans(self) -> dict[int, tuple[np.ndarray, np.ndarray]]:
        """By member. The first few are also looked for where `openings` would find them."""
        spans = {member: self.search.seed_places[seed] for seed, member in self.seeds.items()}
        for seed, member in islice(self.seeds.items(), _SEARCHED_SEEDS):
            first, size = self.corpus.search(self.search.query.seeds[seed].name)
            first = first[_opens_field(self.corpus, first)]
            first = first[self.member_of(self.corpus.term_at[first]) < 0]
            spans[member] = np.append(spans[member][0], first), np.append(spans[member][1], first + size)
        return spans

    def openings(self, docs: np.ndarray) -> Anchors:
        """Names that open a line or cell and run on into the next words, as in a table that has lost its tabs."""
        corpus, (first, last) = self.corpus, doc_spans(self.corpus, docs)
        _, tokens = spread(first, np.minimum(last, first + _LONGEST_PAGE))
        term, first, last = spelt(corpus, self.terms, tokens[_opens_field(corpus, tokens)])
        new = ~among(self.tokens, first) & ~corpus.passage_is_prose[corpus.passages_at(first)]
        return Anchors(self.owners[term], first, last).where(new)

    @cached_property
    def _mentions(self) -> tuple[np.ndarray, np.ndarray]:
        """(member, token), by member. The commonest names are sampled, and doubtful members more thinly."""
        found = []
        for kept, share in ((self.accepted[self.owners], 1), (~self.accepted[self.owners], 0.1)):
            sizes = self.corpus.mentions.sizes(self.terms[kept])
            which, tokens = self.corpus.mentions.gather(self.terms[kept], fair_share(sizes, share * _MOST_MENTIONS))
            found.append(self.owners[kept][which] << 40 | tokens)
        found.append(self.listed.member << 40 | self.listed.first)
        found += [member << 40 | first for member, (first, _) in self._seed_spans.items()]
        packed = distinct(np.concatenate(found))
        return packed >> 40, packed & (1 << 40) - 1

    @cached_property
    def _by_token(self) -> tuple[np.ndarray, np.ndarray]:
        member, tokens = self._mentions
        packed = np.sort(tokens << 23 | member)
        return packed & (1 << 23) - 1, packed >> 23

    @cached_property
    def _starts(self) -> np.ndarray:
        return pointers(np.bincount(self._mentions[0], minlength=self.count))

    @property
    def tokens(self) -> np.ndarray:
        """Where every mention starts, in order."""
        return self._by_token[1]

    @property
    def members(self) -> np.ndarray:
        """Whom each of `tokens` names."""
        return self._by_token[0]

    def of(self, member: int) -> np.ndarray:
        return self._mentions[1][self._starts[member] : self._starts[member + 1]]

    def near(self, words: np.ndarray) -> np.ndarray:
        """Which of `tokens` have one of these words nearby."""
        spots = np.sort(self.corpus.occurrences.gather(words[self.corpus.occurrences.sizes(words) <= _COMMON])[1])
        found = np.zeros(len(self.tokens), bool)
        found[self.within(spots - _NEAR, spots + _NEAR)[1]] = True
        return found

    def unsampled(self, words: np.ndarray, wanted: np.ndarray, total: int) -> Anchors:
        """About `total` mentions that follow one of these words closely, and that the sample of a common name lacks."""
        corpus = self.corpus
        common = self.terms[
            wanted[self.owners] & (corpus.mentions.sizes(self.terms) > np.diff(self._starts)[self.owners])
        ]
        spots = corpus.occurrences.gather(words[corpus.occurrences.sizes(words) <= _COMMON * bool(len(common))])[1]
        tokens = corpus.mentions_within(spots + 2, spots + _NEAR // 2 + 2)[1]
        tokens = distinct(tokens[among(common, corpus.term_at[tokens])])
        tokens = tokens[~among(self.tokens, tokens)]
        found = Anchors(self.member_of(corpus.term_at[tokens]), tokens, tokens + corpus.size_at[tokens])
        return found.where(first_few(found.member, total))

    @cached_property
    def last_words(self) -> np.ndarray:
        """By member: the last word of a name of several words, or -1."""
        _, tails, sizes = self.corpus.shapes[self.terms].T
        found = np.full(self.count, -1)
        found[self.owners[sizes > 1]] = tails[sizes > 1]
        return found

    @cached_property
    def topic_words(self) -> np.ndarray:
        return distinct(np.concatenate([self.terms[:0], *(topic.related for topic in self.search.topics)]))

    def coverage(self, windows: Windows, has_verb: bool = False) -> np.ndarray:
        """For each stretch, the share of the weight of `about` that its words have. A verb may stand for "winners"."""
        named = [topic for topic in self.search.topics if not is_about_membership(label_words(topic.word))]
        topics = named if named and has_verb else self.search.topics
        at, found = np.flatnonzero(among(self.topic_words, windows.words)), np.zeros(len(windows.bounds) - 1)
        total = sum(topic.weight**3 for topic in topics)
        for topic in topics:
            found[windows.owner[at[among(topic.related, windows.words[at])]]] += topic.weight**3 / total
        return found

    @cached_property
    def topicality(self) -> np.ndarray:
        """For each of `tokens`, the weight of the words of `about` that stand nearby."""
        weights = (topic.weight / 8 * self.near(topic.related) for topic in self.search.topics)
        return sum(weights, np.zeros(len(self.tokens)))

    def anchors(self, which: np.ndarray) -> Anchors:
        """Some of `tokens`, with their lengths."""
        member, first = self.members[which], self.tokens[which]
        size = np.maximum(self.corpus.size_at[first], 1).astype(np.int64)
        known, sizes = self._listed_sizes
        at = find(known, first)
        return Anchors(member, first, first + np.where(at >= 0, sizes[at], size))

    @cached_property
    def _listed_sizes(self) -> tuple[np.ndarray, np.ndarray]:
        spans = [(self.listed.first, self.listed.last), *self._seed_spans.values()]
        first, last = (np.concatenate(ends).astype(np.int64) for ends in zip(*spans, strict=True))
        order = np.argsort(first, kind="stable")
        return first[order], np.append((last - first)[order], 0)

    def within(self, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(which span of tokens, which of `tokens`) for the mentions that start in each."""
        return spread(np.searchsorted(self.tokens, first), np.searchsorted(self.tokens, last))

    @cached_property
    def pages(self) -> tuple[np.ndarray, np.ndarray]:
        """(member, document) for the pages whose title is a member's name, but for those of namesakes."""
        which, docs = self.corpus.subject_of.gather(self.terms, _PAGES_PER_NAME)
        member = self.owners[which]
        order = order_by(member)
        order = order[self.likely[member[order]]]
        member, docs = member[order], docs[order]
        if changes(member).all():
            return member, docs
        similarity = self._similarity(member, docs)
        kept = similarity >= _NAMESAKE * highest(member, similarity, self.count)[member]
        return member[kept], docs[kept]

    def _similarity(self, member: np.ndarray, docs: np.ndarray) -> np.ndarray:
        """How far each page opens with the words that other members' pages open with."""
        first, last = doc_spans(self.corpus, docs)
        windows = Windows(self.corpus, first, np.minimum(last, first + _OPENING_WORDS))
        content = ~windows.is_a(Word.FUNCTION_WORDS)
        page, word = distinct_pairs(windows.owner[content], windows.words[content])
        _, word = numbered(word)
        _, members = count_distinct(member[page], by=word)
        return np.bincount(page, members[word] - 1, len(docs))


def _opens_field(corpus: Corpus, tokens: np.ndarray) -> np.ndarray:
    """Which tokens open a line or a cell, or follow a number, such as the row's."""
    return (corpus.marks[tokens] & (Mark.LINE | Mark.CELL) > 0) | (corpus.marks[tokens - 1] & Mark.NUMBER > 0)


def spelt(corpus: Corpus, terms: np.ndarray, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(which term, first token, last) for the longest of some terms that starts at each token, mention or not."""
    heads, tails, sizes = corpus.shapes[terms].T
    order = np.lexsort((-sizes, heads))
    heads = heads[order]
    tokens = tokens[among(heads, corpus.word_at[tokens])]
    words = corpus.word_at[tokens]
    which, at = spread(np.searchsorted(heads, words), np.searchsorted(heads, words, "right"))
    first, term = tokens[which], order[at]
    whole = (sizes[term] > 0) & (corpus.word_at.take(first + sizes[term] - 1, mode="clip") == tails[term])
    whole[whole] = changes(which[whole])
    return term[whole], first[whole], (first + sizes[term])[whole]


def doc_spans(corpus: Corpus, docs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    following = corpus.doc_starts[np.minimum(docs + 1, len(corpus.doc_starts) - 1)]
    last = np.where(docs + 1 < len(corpus.doc_starts), following, len(corpus.word_at) - 1)
    return corpus.doc_starts[docs].astype(np.int64), last.astype(np.int64)


def fair_share(sizes: np.ndarray, total: float) -> int:
    """The most that any one may have, so that all together have about `total`."""
    ordered = np.sort(sizes).astype(np.int64)
    used = np.cumsum(ordered) + ordered * np.arange(len(ordered))[::-1]
    over = int(np.searchsorted(used, total, "right"))
    if over == len(ordered):
        return int(ordered.max(initial=1))
    return max(int((total - ordered[:over].sum()) / (len(ordered) - over)), 1)


def first_few(owner: np.ndarray, total: float) -> np.ndarray:
    """About `total` positions, shared fairly among the owners; each gets its earliest."""
    order = order_by(owner)
    return np.sort(order[places(owner[order]) < fair_share(np.bincount(owner), total)])
