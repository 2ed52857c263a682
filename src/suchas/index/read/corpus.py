"""What a query can ask of the sources, whether they are an index on disk or a few pages in memory.

Words are numbered through the whole corpus, and every place in it is such a number, called a token. A term is a word,
a name or a phrase of the vocabulary. A passage is a sentence, a line or a table row.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from suchas.arrays.ragged import Rows, find, spread
from suchas.index.profiles.definitions import definition_matrix
from suchas.index.profiles.senses import Senses, find_senses
from suchas.index.profiles.uses import Uses, describe_uses
from suchas.index.read.matrix import ContextMatrix
from suchas.index.read.tables import Tables
from suchas.index.read.texts import Texts
from suchas.index.read.wiki import WikiStore
from suchas.index.schema import REDUCED_FILES, Cue, DocKind, is_all_wiki
from suchas.index.storage import Arrays
from suchas.index.storage.files import ArrayFile
from suchas.index.storage.paged import PagedArray
from suchas.model import Document, OnSkip
from suchas.text.tokens import Mark, Tokens, Word, term_hashes


def _senses_and_definitions(corpus: Corpus) -> dict[str, np.ndarray]:
    senses = find_senses(corpus)
    return senses | definition_matrix(Senses(senses), corpus.term_count)


PROFILES = {"uses": describe_uses, "senses": _senses_and_definitions}
"""The files of an index that are worked out from the others, the slowest first."""

FILES = (*REDUCED_FILES, *PROFILES)
_OPEN_SHARDS = 96  # each holds a file descriptor, and macOS allows 256
_SHARD_CHARS = 16_000_000
_TOGETHER = 0.15  # below this, a list or two merely spell one name in two ways


class Corpus:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self.texts, self.tables = Texts(arrays), Tables(arrays)
        self.wiki_store = WikiStore(arrays)
        self.term_count = len(arrays["terms.hash"])
        self.counts = arrays["term.counts"]  # by term and `Count`
        self.shapes = arrays["term.shapes"]  # first word, last word, number of words

        # By token: the word, the term whose mention starts there or -1, that mention's length, `Mark` and `Word` bits.
        self.word_at, self.term_at, self.size_at = arrays["token.word"], arrays["token.term"], arrays["token.size"]
        self.marks, self.classes = arrays["token.marks"], arrays["token.classes"]
        self.passage_starts, self.passage_is_prose = arrays["passage.token"], arrays["passage.prose"]
        self.doc_starts, self.doc_kinds, self.doc_sites = arrays["doc.token"], arrays["doc.kind"], arrays["doc.site"]
        self.doc_subjects = arrays["doc.subject"]  # the term that each document's title names, or -1
        self.doc_chars = arrays["doc.chars"]  # its length as it was read, markup included
        self.subject_sizes = arrays["doc.subject_size"]  # the subject's words, from the document's first token on

        # By term: its tokens as a word, its tokens as a mention, its lists, the documents that it is the subject of.
        self.occurrences = Rows(arrays["words.starts"], arrays["words"])
        self.mentions = Rows(arrays["mentions.starts"], arrays["mentions"])
        self.listings = Rows(arrays["listings.starts"], arrays["listings"])
        self.subject_of = Rows(arrays["subjects.starts"], arrays["subjects"])

        # By list: its terms in order (`entry_tokens` and `entry_sizes` run parallel), its cues; by cue: its lists.
        self.lists = Rows(arrays["list.starts"], arrays["entry.term"])
        self.entry_tokens, self.entry_sizes = arrays["entry.token"], arrays["entry.size"]
        self.list_docs, self.list_kinds, self.list_readings = (
            arrays["list.doc"],
            arrays["list.kind"],
            arrays["list.reading"],
        )
        self.list_cues = Rows(arrays["list.cues.starts"], arrays["cue.id"])
        self.label_words = arrays["list.label_words"]  # how many words each label has
        self.cued = Rows(arrays["cued.starts"], arrays["cued"])

        self.web, self.wiki = ContextMatrix(arrays, "web"), ContextMatrix(arrays, "wiki")
        if not self.wiki and is_all_wiki(self.doc_kinds):
            self.wiki = self.web
        self.queries = ContextMatrix(arrays, "queries")

    @classmethod
    def open(cls, shards: Sequence[Path], reduced: Path, files: Sequence[str] = FILES) -> Corpus:
        """Map a built index into memory. Nothing is decoded until a query reads it."""
        shard = lru_cache(_OPEN_SHARDS)(lambda number: ArrayFile(shards[number]))
        for number in range(min(len(shards), _OPEN_SHARDS)):
            shard(number)  # an open file outlives the update that deletes it
        return cls({name: array for file in files for name, array in ArrayFile(reduced / file, shard).items()})

    @classmethod
    def of(cls, documents: Iterable[Document], on_skip: OnSkip) -> Corpus:
        """Index some documents in memory."""
        from suchas.index.analyse.shard import analyse
        from suchas.index.build.reduce import reduce_in_memory

        return cls(reduce_in_memory([analyse(batch, on_skip).arrays for batch in _batches(documents)]))

    @cached_property
    def senses(self) -> Senses:
        """An index stores these, the uses and the definitions. Loose files get them when a step first wants them."""
        return Senses(self._arrays if "sense.term" in self._arrays else find_senses(self))

    @cached_property
    def uses(self) -> Uses:
        return Uses(self._arrays if "use.key" in self._arrays else describe_uses(self))

    @cached_property
    def definitions(self) -> ContextMatrix:
        stored = "definitions.events" in self._arrays
        return ContextMatrix(self._arrays if stored else definition_matrix(self.senses, self.term_count), "definitions")

    @property
    def document_count(self) -> int:
        return int(np.count_nonzero(self.doc_kinds != DocKind.QUERIES))

    def release(self) -> None:
        """Free the pages that were decoded, after work that has read much of an index."""
        for array in self._arrays.values():
            if isinstance(array, PagedArray):
                array.release()

    def terms(self, names: Sequence[str]) -> np.ndarray:
        """The term that each name spells, or -1."""
        return self.terms_by_hash(term_hashes(names))

    def terms_by_hash(self, hashes: np.ndarray) -> np.ndarray:
        """The term that has each of these hashes from `text.tokens`, or -1."""
        positions = find(self._arrays["terms.hash"], hashes)
        return np.where(positions >= 0, self._arrays["terms.id"][positions], np.int64(-1))

    def term_hashes(self, terms: np.ndarray) -> np.ndarray:
        """Each term's hash, which unlike its number is the same in every corpus."""
        return self._arrays["terms.hash"][self._arrays["terms.position"][terms]]

    def cues(self, cue: Cue, terms: np.ndarray) -> np.ndarray:
        """The number of each word as a cue of this kind, or -1."""
        return find(self._arrays["cues.hash"], cue.of(self.term_hashes(terms)))

    def search(self, phrase: str) -> tuple[np.ndarray, int]:
        """The tokens at which a phrase starts, whatever its case, accents and punctuation, and its length in words."""
        tokens = Tokens(phrase)
        words = self.terms_by_hash(tokens.words)
        posted = np.flatnonzero(~tokens.is_a(Word.FUNCTION_WORDS))
        if not len(posted) or (words < 0).any():
            return np.zeros(0, np.int64), len(words)
        rarest = posted[np.argmin(self.occurrences.sizes(words[posted]))]
        starts = self.occurrences[words[rarest]].astype(np.int64) - rarest
        starts = starts[(starts >= 0) & (starts + len(words) < len(self.word_at))]
        for place, word in enumerate(words):
            starts = starts[self.word_at[starts + place] == word]
            if place:
                starts = starts[self.marks[starts + place] & (Mark.LINE | Mark.CELL) == 0]
        return starts, len(words)

    def are_apart(self, one: int, other: int) -> bool:
        """Whether like names are of two things: one site has a page on each, or they often stand in one list."""
        sites = [set(self.doc_sites[self.subject_of[term]].tolist()) for term in (one, other)]
        return bool(sites[0] & sites[1]) or self.are_listed_together(one, other)

    def are_listed_together(self, one: int, other: int) -> bool:
        rarer, commoner = sorted((self.listings[one], self.listings[other]), key=len)
        return bool(np.count_nonzero(find(commoner, rarer) >= 0) > _TOGETHER * len(rarer))

    def docs_at(self, tokens: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.doc_starts, tokens.astype(np.int64, copy=False), "right") - 1

    def doc_ends(self, docs: np.ndarray) -> np.ndarray:
        following = self.doc_starts[np.minimum(docs + 1, len(self.doc_starts) - 1)]
        return np.where(docs + 1 < len(self.doc_starts), following, len(self.word_at) - 1)

    def passages_at(self, tokens: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.passage_starts, tokens.astype(np.int64, copy=False), "right") - 1

    def passage_spans(self, passages: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first token of each passage, and the one after its last."""
        return self.passage_starts[passages], self.passage_starts[
            np.minimum(passages + 1, len(self.passage_starts) - 1)
        ]

    def mentions_within(self, first: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(which span of tokens, token) for the mentions that start in each."""
        owner, token = spread(np.maximum(first, 0), np.minimum(last, len(self.term_at)))
        found = self.term_at[token] >= 0
        return owner[found], token[found]


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        if size > _SHARD_CHARS:
            yield batch
            batch, size = [], 0
        batch.append(document)
        size += len(document.content)
    yield batch
