"""Ask for the sheets' columns as users might, and label the candidates that the routes find."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from suchas.arrays.ragged import distinct
from suchas.attributes.routes.members import Members
from suchas.attributes.routes.reading import Reading, read_column
from suchas.attributes.routes.windows import among
from suchas.index.read.corpus import Corpus
from suchas.model import Document, Seed, ignore
from suchas.query.search import Query, Search
from suchas.steps import Member
from suchas.text.tokens import mix
from suchas.training.cells.layouts import Fact, lay_out
from suchas.training.cells.sheets import Sheet

_MOST_ROWS = 60
_REDRAWN = 3  # how many times a class is asked with other examples
_RANKED = 0.25  # the share of the questions in which some rows are under the cut-off, and are read less
_ANSWERABLE = 0.35  # the share of the cells that some candidate is right for
_UNANSWERABLE_KEPT = 0.08
_GROUPED = 0.2  # the share of the laid-out columns that are given only a few values, as regions or parties have
_FEW_DOCUMENTS = 6
_LONGEST_DOCUMENT = 150_000  # characters


@dataclass(frozen=True)
class Trial:
    """One column, asked for once."""

    unit: str
    origin: str  # "classes" of task files, "tables" of the corpus, or either "laid out" anew
    source: int | tuple[Document, ...]  # which index, or a few loose documents
    reading: Reading
    right: np.ndarray  # by candidate
    judged: np.ndarray  # by member: whether its cell is blank and its value known

    def corpus(self, indexes: Sequence[Corpus]) -> Corpus:
        return indexes[self.source] if isinstance(self.source, int) else Corpus.of(self.source, ignore)

    @property
    def answerable(self) -> np.ndarray:
        """By member: whether it is judged, and some candidate is right."""
        return self.judged & (np.bincount(self.reading.candidates.member, self.right, len(self.judged)) > 0)


def trials_of(sheet: Sheet, indexes: Sequence[Corpus]) -> Iterator[Trial]:
    """Tables are of the first index. It is mostly asked without the table, and a few documents of it with."""
    for column in sheet.columns:
        rng = random.Random(f"{sheet.about} {column}")
        for number, corpus in enumerate(indexes):
            if sheet.doc < 0:
                asked = [_ask(sheet, column, corpus, number, None)]
                asked += [_ask(sheet, column, corpus, number, rng) for _ in range(_REDRAWN)]
                yield from asked
            else:
                asked = [_ask(sheet, column, corpus, number, rng, hidden=[sheet.doc] * (number == 0))]
                if (
                    asked[0].answerable.sum() >= _ANSWERABLE * asked[0].judged.sum()
                    or rng.random() < _UNANSWERABLE_KEPT
                ):
                    yield asked[0]
                if number == 0 and rng.random() < 0.07:
                    yield _ask(sheet, column, corpus, number, rng)
            if rng.random() < (0.4 if sheet.doc < 0 else 0.06):
                documents = _few_documents(corpus, asked[0], [sheet.doc] * (number == 0 <= sheet.doc), rng)
                yield _ask(sheet, column, Corpus.of(documents, ignore), documents, rng)
        yield _laid_out(sheet, column, rng)


def _laid_out(sheet: Sheet, column: str, rng: random.Random) -> Trial:
    """Beside the column stand others of the sheet, and often one of the same kind that meets an example by chance."""
    known = [row for row in sheet.rows if row.attributes.get(column)]
    rows = rng.sample(known, min(len(known), rng.randint(4, 12)))
    if rng.random() < _GROUPED:
        groups = [row.attributes[column] for row in rows[: rng.randint(2, 4)]]
        rows = [replace(row, attributes={**row.attributes, column: rng.choice(groups)}) for row in rows]
    facts = {
        c: [Fact(row.name, c, text) for row in rows for text in row.attributes.get(c, ())[:1]]
        for c in rows[0].attributes
    }
    wanted = facts.pop(column)
    others = rng.sample(list(facts.values()), min(len(facts), rng.randint(0, 2)))
    values = [row.attributes[column][0] for row in known]
    if rng.random() < 0.3:
        others.append([Fact(f.name, "other", f.value if n == 0 else rng.choice(values)) for n, f in enumerate(wanted)])
    documents = lay_out(wanted, others, values, rng)
    trial = _ask(replace(sheet, rows=tuple(rows)), column, Corpus.of(documents, ignore), documents, None)
    return replace(trial, origin="laid out")


def _ask(
    sheet: Sheet,
    column: str,
    corpus: Corpus,
    source: int | tuple[Document, ...],
    rng: random.Random | None,
    hidden: Sequence[int] = (),
) -> Trial:
    """Without `rng`, the first two rows are the examples."""
    rows, count, about, others = [row for row in sheet.rows if row.attributes.get(column)], 2, sheet.about, []
    if rng:
        rows = rng.sample(rows, len(rows))
        count = min(rng.choice((0, 0, 1, 2, 2, 2, 2, 2, 2, 3, 3, 5, 10)), len(rows) // 2)
        about *= rng.random() < 0.75
        others = [name for name in rows[0].attributes if name != column and rng.random() < 0.15][:2]
    rows = rows[:_MOST_ROWS]
    shown = [[*others, column] if n < count else others for n in range(len(rows))]
    seeds = [
        Seed(row.name, {c: row.attributes.get(c, ())[:1] for c in own}) for row, own in zip(rows, shown, strict=True)
    ]
    members = [Member(row.name, (), (), 1.0, n) for n, row in enumerate(rows)]
    if rng and count and not others and rng.random() < _RANKED:
        sure = count + rng.randrange(len(rows) - count + 1)
        members[sure:] = [Member(row.name, (), (), 0.0, None) for row in rows[sure:]]
    question, reading = read_column(Members(Search(Query(tuple(seeds), about), corpus), members, hidden), column)
    cells = [(n, text) for n, row in enumerate(rows) for text in row.attributes[column]]
    which, identity, _ = question.shape.identify([text for _, text in cells])
    gold = distinct(mix(identity, np.array([n for n, _ in cells], np.int64)[which]))
    found = reading.candidates
    right = among(gold, mix(found.identity, found.member))
    # A heading alone does not say whether "born" is a year, a date or a place, so another kind is no mistake.
    judged = ~reading.is_example & (count > 0 or bool(right.any()))
    packed = replace(found, features={name: values.astype(np.float16) for name, values in _clipped(found.features)})
    return Trial(
        sheet.unit, "classes" if sheet.doc < 0 else "tables", source, replace(reading, candidates=packed), right, judged
    )


def _clipped(features: dict[str, np.ndarray]) -> Iterator[tuple[str, np.ndarray]]:
    return ((name, np.clip(values, -6e4, 6e4)) for name, values in features.items())


def _few_documents(corpus: Corpus, trial: Trial, own: list[int], rng: random.Random) -> tuple[Document, ...]:
    """What a user might have saved: a few documents, mostly with right values, and often the table itself."""
    docs = trial.reading.docs
    chosen = [doc for doc in own if rng.random() < 0.7]
    for pool in (docs[trial.right].tolist() * (rng.random() < 0.75), docs.tolist()):
        chosen += rng.sample(pool, min(len(pool), rng.randint(1, _FEW_DOCUMENTS)))
    documents = map(corpus.texts.document, dict.fromkeys(chosen))
    return tuple(document for document in documents if len(document.content) <= _LONGEST_DOCUMENT)
