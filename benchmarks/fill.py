"""Time `suchas.fill` on sheets of films from Wikipedia's leads: python benchmarks/fill.py INDEX [ROWS...]"""

from __future__ import annotations

import sys
import time

import numpy as np

import suchas

COLUMNS = ("year", "director", "producer", "starring", "distributor")
EXAMPLES = {
    "Jaws": ("1975", "Steven Spielberg", "Richard D. Zanuck", "Roy Scheider", "Universal Pictures"),
    "Rocky": ("1976", "John G. Avildsen", "Irwin Winkler", "Sylvester Stallone", "United Artists"),
}


def films(index: str) -> list[str]:
    """The titles of the documents that say "film directed by" in their first words, in a fixed random order."""
    corpus = suchas.open_sources(index).indexes[0]
    tokens, _ = corpus.search("film directed by")
    docs = corpus.docs_at(tokens)
    docs = np.unique(docs[(tokens - corpus.doc_starts[docs] < 30) & (corpus.subject_sizes[docs] > 0)])
    first = corpus.doc_starts[np.random.default_rng(0).permutation(docs)].astype(np.int64)
    return list(dict.fromkeys(corpus.texts.spellings(first, first + corpus.subject_sizes[corpus.docs_at(first)])))


def main(index: str, *sizes: str) -> None:
    examples = [{"name": name, **dict(zip(COLUMNS, cells, strict=True))} for name, cells in EXAMPLES.items()]
    names = films(index)
    for size in map(int, sizes or ("1000", "10000")):
        started = time.process_time()
        result = suchas.fill([*examples, *names[: size - len(examples)]], sources=index, about="films")
        filled = {column: sum(bool(entity.cell(column)) for entity in result) for column in COLUMNS}
        print(f"{len(result):,} rows in {time.process_time() - started:.1f} s of CPU; cells filled: {filled}")


if __name__ == "__main__":
    main(*sys.argv[1:])
