"""One column that is asked for: its heading, its examples, and what they say about its other values."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from suchas.arrays.pairs import distinct_pairs, pack
from suchas.arrays.ragged import best, distinct, find, numbered, tally, totals
from suchas.attributes.headings import GENERIC, label_fit, label_words, word_forms
from suchas.attributes.routes.keywords import Keywords
from suchas.attributes.routes.members import Members
from suchas.attributes.routes.phrases import Phrases
from suchas.attributes.routes.shapes import Kind, Shape, kind_of
from suchas.attributes.routes.windows import Windows, among
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Cue, ListKind
from suchas.text.inflection import forms
from suchas.text.tokens import mix

SAME_ROW = 40  # words between an example's name and its value
_SHOWN = 40  # examples that decide the values' shape
_LOOKED_FOR = 12  # examples that decide what is read
_LISTS_PER_VALUE = 1500
_HEADED_LISTS = 3000
_DEFINING_WORDS = 30
_KIN_LISTS, _KIN_ENTRIES = 80, 300


class Question:
    def __init__(self, members: Members, heading: str, kind: Kind = Kind.TEXT) -> None:
        """`kind` is assumed where neither an example nor the heading tells."""
        self.members, self.heading, corpus = members, heading, members.corpus
        cells = [
            (n, " ".join(text.split())) for n, given in enumerate(members.given) for text in given.get(heading, ())
        ]
        self.texts = [text for _, text in cells[:: len(cells) // _SHOWN + 1]]
        words = label_words(heading)
        by_word = [terms_of(corpus, word_forms(word)) for word in sorted(words - GENERIC)]
        rarity = [np.log(2 + len(corpus.word_at) / (corpus.occurrences.sizes(terms).sum() + 1)) for terms in by_word]
        self.keywords = Keywords(corpus, by_word, rarity)
        self.cues = self.keywords.terms
        self.label_terms = distinct(np.append(self.cues, terms_of(corpus, sorted(words))))
        fillers = terms_of(corpus, [form for word in words - GENERIC for form in forms(word)])
        named = next((each for each in (Kind.YEAR, Kind.DATE) if each.value in words), kind)
        self.shape = Shape(corpus, kind_of(self.texts) if cells else named, self.texts, fillers)
        self.kind = self.shape.kind
        self.terms = terms_of(corpus, self.texts * (self.kind is Kind.TEXT))

        owner = np.array([n for n, _ in cells], np.int64)
        self.is_example = np.bincount(owner, minlength=members.count) > 0
        self.values_per_example = len(cells) / max(self.is_example.sum(), 1)
        which, self.identities, word = self.shape.identify([text for _, text in cells])
        self._given = distinct(mix(self.identities, owner[which]))
        sought = (word >= 0) & (np.cumsum(self.is_example)[owner[which]] <= _LOOKED_FOR)
        self.sought = distinct_pairs(owner[which][sought], word[sought].astype(np.int64))  # member, word of its value

    def is_given(self, member: np.ndarray, identity: np.ndarray) -> np.ndarray:
        """Which values are those that the user gave for their members."""
        return among(self._given, mix(identity, member))

    def fits(self, labels: Sequence[str]) -> np.ndarray:
        """From 0 to 1, how surely each of a page's labels names this column."""
        return np.array([label_fit(self.heading, label) for label in labels], float)

    @cached_property
    def value_places(self) -> list[tuple[int, np.ndarray]]:
        """For some examples, the member and the tokens of its value's rarest word."""
        postings = self.members.corpus.occurrences
        return [
            (n, postings[word].astype(np.int64)) for n, word in zip(*(a.tolist() for a in self.sought), strict=True)
        ]

    @cached_property
    def lined_up(self) -> np.ndarray:
        """By mention: for an example's, how many words away its value stands."""
        mentions = self.members.mentions
        distance = np.full(len(mentions.first), np.inf)
        theirs = np.flatnonzero(self.is_example[mentions.member])
        for member, values in self.value_places:
            at = theirs[mentions.member[theirs] == member]
            following = np.searchsorted(values, mentions.first[at])
            for side in (values.take(following - 1, mode="clip"), values.take(following, mode="clip")):
                distance[at] = np.minimum(distance[at], np.abs(side - mentions.first[at]))
        return distance

    @cached_property
    def may_echo(self) -> bool:
        """Whether a value may be part of its member's name, as a team's city is, going by the examples."""
        return self.is_example.sum() < 2 or bool(self.members.names.has_name_word(*self.sought).any())

    def is_promising(self, tokens: np.ndarray) -> np.ndarray:
        """Which places may hold a value that nothing else speaks for: those in a page in which an example lines up.

        In a few documents, all may.
        """
        members = self.members
        docs = distinct(members.docs[self.lined_up <= SAME_ROW])
        return among(docs, members.corpus.docs_at(tokens)) | members.search.effort.thorough

    @cached_property
    def headed_lists(self) -> np.ndarray:
        """The table columns whose header has a word of the heading."""
        corpus = self.members.corpus
        cues = corpus.cues(Cue.HEADER, self.cues)
        lists = distinct(corpus.cued.gather(cues[cues >= 0], _HEADED_LISTS)[1])
        kept = (corpus.list_kinds[lists] == ListKind.COLUMN) & (corpus.lists.sizes(lists) > 0)
        return lists[kept & ~among(self.members.hidden, corpus.list_docs[lists])]

    @cached_property
    def kin(self) -> tuple[np.ndarray, np.ndarray]:
        """The sorted terms that stand in lists with the examples' values or under the heading, and how often."""
        corpus = self.members.corpus
        if self.kind is not Kind.TEXT:
            return self.terms, np.zeros(0)
        headed = self.headed_lists
        lists, shared = tally(np.append(corpus.listings.gather(self.terms, _LISTS_PER_VALUE)[1], headed))
        weight = shared**2 * ~among(self.members.hidden, corpus.list_docs[lists])
        # Among equals, a sample from all over the corpus.
        chosen = best(weight + (mix(lists, 0) % np.uint64(1000)) / 1000, _KIN_LISTS)
        which, terms = corpus.lists.gather(lists[chosen], _KIN_ENTRIES)
        terms, scores = totals(terms, weight[chosen][which] / max(weight[chosen].sum(), 1))
        return totals(np.append(terms, self.terms), np.append(scores, np.ones(len(self.terms))))

    def kinship(self, terms: np.ndarray) -> np.ndarray:
        return np.append(self.kin[1], 0)[find(self.kin[0], terms)]

    def defined_alike(self, terms: np.ndarray) -> np.ndarray:
        """Whether each term "is a" what an example's value or the heading is, or NaN if nothing defines it."""
        definitions = self.members.corpus.definitions
        known, which = numbered(terms + 1)
        owner, contexts = definitions.by_term.gather(np.maximum(known - 1, 0), _DEFINING_WORDS)
        theirs = definitions.by_term.gather(self.terms, 4 * _DEFINING_WORDS)[1]
        heads = np.append(theirs[definitions.keys[theirs] % 2 == 1], definitions.contexts(2 * self.cues + 1))
        alike = np.bincount(owner, among(distinct(heads), contexts), len(known))
        return np.where((np.bincount(owner, minlength=len(known)) > 0) & (known > 0), np.minimum(alike, 3), np.nan)[
            which
        ]

    @property
    def has_other_cells(self) -> bool:
        return bool(len(self._other_cells[0]))

    def row_support(self, member: np.ndarray, windows: Windows) -> np.ndarray:
        """For each window, the share of its member's other cells that it holds, or NaN if the row has none."""
        words, counts = self._other_cells
        if not len(words):
            return np.full(windows.count, np.nan)
        held = among(words, pack(member[windows.owner], windows.words))
        found = np.bincount(distinct_pairs(windows.owner[held], windows.words[held]).first, minlength=windows.count)
        return found / np.where(counts > 0, counts, np.nan)[member]

    @cached_property
    def _other_cells(self) -> tuple[np.ndarray, np.ndarray]:
        """The sorted pairs of a member and the rarest word of one of its other cells, and their number by member."""
        given = enumerate(self.members.given)
        cells = [(n, text) for n, row in given for name, texts in row.items() if name != self.heading for text in texts]
        cells = [(n, text) for n, text in cells if not (text.isdecimal() and len(text) < 4)]  # those stand everywhere
        word, _ = Phrases(self.members.corpus, [text for _, text in cells]).rarest()
        pairs = distinct_pairs(np.array([n for n, _ in cells], np.int64)[word >= 0], word[word >= 0])
        return pack(*pairs), np.bincount(pairs.first, minlength=self.members.count)


def terms_of(corpus: Corpus, names: Sequence[str]) -> np.ndarray:
    """The sorted terms that the corpus has for some names."""
    terms = corpus.terms(names).astype(np.int64)
    return distinct(terms[terms >= 0])
