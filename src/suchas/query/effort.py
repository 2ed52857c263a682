"""How much one query may read. A corpus's size decides that here, and decides nothing else."""

from __future__ import annotations

from dataclasses import dataclass

from suchas.index.read.corpus import Corpus

_SMALL_CORPUS = 1000  # documents: a folder or a web search, where reading all that may help takes about a second


@dataclass(frozen=True)
class Effort:
    record_pages: int  # how many pages the record extractor reads
    record_chars: int  # and how many characters in all
    thorough: bool  # whether to read on, in prose too, after the answer looks settled

    @classmethod
    def for_corpus(cls, corpus: Corpus) -> Effort:
        if corpus.document_count <= _SMALL_CORPUS:
            return cls(record_pages=30, record_chars=6_000_000, thorough=True)
        return cls(record_pages=2, record_chars=120_000, thorough=False)
