"""Put each task's questions to sources of every kind: a whole corpus, one that lacks the lists, a few pages, prose."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from html import escape
from itertools import islice
from pathlib import Path

import numpy as np

from suchas.arrays.ragged import Rows, best, distinct, tally
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count, DocKind
from suchas.model import Document, Seed
from suchas.query.search import Query, Search
from suchas.query.sources import open_sources
from suchas.training.tasks import Task, questions

_FEWEST_MEMBERS = 5
_DRAWN, _DRAWN_IF_OPEN, _DRAWN_FOR_PROSE = 4, 7, 16  # questions for a class, those of its task file included
_FAMOUS = 12
_MISTAKEN = 0.07  # the share of drawn questions that have a wrong seed
_MOST_PAGES = 50  # about what a web search fetches
_PAGE_CHARS = 400_000
_MOST_WORDS = 300_000  # of a collection of texts


@dataclass(frozen=True)
class Trial:
    task: Task
    query: Query
    corpus: Corpus
    setting: str  # "whole", "hidden" (without the lists that cover the class), a few "pages", "prose" or "notes"
    is_narrowed: bool = False  # whether only rejected rows say which part of a wider set is meant


def trials(task: Task, corpora: Sequence[Corpus], others: Sequence[Task]) -> Iterator[Trial]:
    """The first corpus is the main one. Any other gets two questions."""
    chance = random.Random(task.name)
    if task.page is not None:
        pages = [other.page for other in others if other.page and other is not task]
        strangers = chance.sample(pages, min(2, len(pages)))
        corpus = Corpus.of([task.page, *strangers], lambda skipped: None)
        yield Trial(task, next(questions(task, task.members, chance)), corpus, "pages")
        return
    for number, corpus in enumerate([_opened(task.corpus)] if task.corpus else corpora):
        if len(usable := _usable(task, corpus)) < _FEWEST_MEMBERS:
            continue
        drawn = questions(task, usable, chance)
        count = (
            2
            if number or task.is_sample
            else _DRAWN_FOR_PROSE
            if task.corpus
            else _DRAWN_IF_OPEN
            if task.judged
            else _DRAWN
        )
        for query in (*task.asked, *islice(drawn, max(count - len(task.asked), 0)))[-count if number else 0 :]:
            if query not in task.asked and len(query.seeds) > 2 and chance.random() < _MISTAKEN:
                stranger = Seed(chance.choice(chance.choice(others).members).name)
                query = replace(query, seeds=(*query.seeds[:2], stranger, *query.seeds[2:]))
            yield Trial(task, query, corpus, "prose" if task.corpus else "whole")
        if number or task.corpus or task.is_sample:
            continue
        query = replace(next(drawn), about=task.about)
        if not task.judged:
            yield Trial(task, query, _without_lists(corpus, task.members), "hidden")
        if task.judged and chance.random() < 0.6:
            few = _texts(task, corpus, chance)
            if len(usable := _usable(task, few)) >= _FEWEST_MEMBERS:
                yield from (Trial(task, query, few, "prose") for query in islice(questions(task, usable, chance), 3))
        else:
            few = _searched(query, corpus, chance)
            yield from (
                Trial(task, replace(query, about=about), few, "pages")
                for about in {task.about: 0, task.about * task.is_part: 0}
            )
        if not task.judged and chance.random() < 0.6:
            few = _notes([task, *chance.sample(others, min(2, len(others)))], corpus, chance)
            if len(usable := _usable(task, few)) >= _FEWEST_MEMBERS:
                yield Trial(task, next(questions(task, usable, chance)), few, "notes")
        if task.is_part:
            yield from narrowed_trials(task, usable, corpus)
        if not task.judged:
            yield from folder_trials(task, others)
        if task.judged:
            yield from famous_trials(task, usable, corpus)


def folder_trials(task: Task, others: Sequence[Task]) -> Iterator[Trial]:
    """A handful of bare lists of the class, of a part of it and of a wider set, and text that says the same of all."""
    chance = random.Random(task.about)
    strangers = [other for other in chance.sample(others, min(8, len(others))) if other.unit != task.unit]
    if not strangers:
        return
    own, wider = (chance.sample(t.members, min(len(t.members), chance.randint(4, 16))) for t in (task, strangers[0]))
    query = next(questions(task, own[: len(own) // 2 + 1], chance))
    lists = [(task.about, own)] * chance.randint(1, 2) + [(task.about, own[: len(own) * 2 // 3])] * chance.randint(0, 1)
    lists += [("Index", own + wider)] * chance.randint(0, 2) * bool(query.about) + [(strangers[-1].about, wider)]
    documents = []
    for n, (title, members) in enumerate(lists):
        items = "".join(f"<li>{escape(member.name)}" for member in chance.sample(members, len(members)))
        documents.append(Document(f"https://{n}.example/", f"<h1>{escape(title)}</h1><ul>{items}</ul>", "html"))
    if chance.random() < 0.5:
        for name in (member.name for member in (*own, *wider, *strangers[-1].members[:5])):
            text = f"This page on {name} was last changed in the spring. Write to us if you know more of {name}.\n"
            documents.append(Document(name, text * chance.randint(1, 12), "text", name))
    if len(query.seeds) > 2 and chance.random() < 3 * _MISTAKEN:
        query = replace(query, seeds=(*query.seeds[:2], Seed(wider[0].name)))
    yield Trial(task, query, Corpus.of(documents, lambda skipped: None), "pages")


def famous_trials(task: Task, usable: Sequence[Seed], corpus: Corpus) -> Iterator[Trial]:
    """People name a class's most famous members. Those share many lists, and so look like a closed set."""
    chance = random.Random(task.about)
    for count, about in ((2, task.about), (3, task.about), (3, ""), (4, "")):
        seeds = chance.sample(list(usable[:_FAMOUS]), count)
        yield Trial(task, Query(tuple(Seed(seed.name) for seed in seeds), about), corpus, "whole")


def narrowed_trials(task: Task, usable: Sequence[Seed], corpus: Corpus) -> Iterator[Trial]:
    chance = random.Random(task.about)
    for turn, query in enumerate(islice(questions(task, usable, chance), 4)):
        source = _searched(query, corpus, chance) if turn % 2 else corpus
        yield Trial(task, replace(query, about=""), source, "pages" if turn % 2 else "whole", is_narrowed=True)


@lru_cache(maxsize=1)
def _opened(path: Path) -> Corpus:
    return open_sources([path]).corpora[0]


def _usable(task: Task, corpus: Corpus) -> list[Seed]:
    """The members that a user might name: those in the corpus, and of a large class, its better-known ones."""
    terms = corpus.terms([member.name for member in task.members])
    fame = np.where(terms >= 0, corpus.counts[terms, Count.DOCUMENTS], 0)
    rows = best(fame, max(40, len(fame) // 8) if task.judged or task.corpus else len(fame))
    return [task.members[row] for row in rows.tolist() if fame[row] > 0]


def _searched(query: Query, corpus: Corpus, chance: random.Random) -> Corpus:
    """What a search might find: documents that name the seeds, with the words of `about` in them or in their titles."""
    search = Search(query, corpus)
    docs, merit = tally(np.concatenate([distinct(corpus.docs_at(first)) for first, _ in search.seed_places]))
    merit = 2.0 * np.minimum(merit, 2) + (corpus.doc_kinds[docs] == DocKind.HTML)
    for topic in search.topics:
        places = corpus.occurrences.gather(topic.related)[1]
        holding = corpus.docs_at(places)
        for some in (holding, holding[places - corpus.doc_starts[holding] < 12]):
            merit += 1.5 * np.isin(docs, some) / len(search.topics)
    merit += [2 * chance.random() for _ in docs]
    count = round(3 * (_MOST_PAGES / 3) ** chance.random())
    documents = (corpus.texts.document(doc) for doc in docs[best(merit, count)].tolist())
    return Corpus.of([d for d in documents if len(d.content) <= _PAGE_CHARS], lambda skipped: None)


def _texts(task: Task, corpus: Corpus, chance: random.Random) -> Corpus:
    """Texts that name some members, as a user's own collection would."""
    terms = corpus.terms([member.name for member in task.members])
    docs = distinct(corpus.docs_at(corpus.mentions.gather(terms[terms >= 0], 8)[1]))
    docs = docs[corpus.doc_kinds[docs] == DocKind.TEXT].tolist()
    docs = np.array(chance.sample(docs, len(docs)), np.int64)
    words = _MOST_WORDS / 20 ** chance.random()
    docs = docs[np.cumsum(corpus.doc_ends(docs) - corpus.doc_starts[docs]) <= words]
    return Corpus.of(map(corpus.texts.document, docs.tolist()), lambda skipped: None)


def _notes(tasks: Sequence[Task], corpus: Corpus, chance: random.Random) -> Corpus:
    """A sentence or a few on each member of some classes: its own or, as in generated text, the same for all."""
    texts, is_formulaic = [], chance.random() < 0.6
    for task in tasks:
        names = [member.name for member in chance.sample(task.members, min(len(task.members), chance.randint(8, 30)))]
        terms = corpus.terms(names)
        owner, first = corpus.mentions.gather(terms[terms >= 0], 6)
        prose = corpus.passage_is_prose[corpus.passages_at(first)]
        owner, first = np.flatnonzero(terms >= 0)[owner[prose]], first[prose]
        last = first + corpus.size_at[first]
        said = list(zip(corpus.texts.quotes(first, last), corpus.texts.spans(first, last), strict=True))
        alone = [(quote, name) for quote, name in said if sum(other in quote for other in names) <= 1]
        formulas = chance.sample(alone, min(len(alone), chance.randint(2, 5)))
        for n, name in enumerate(names):
            own = [quote for (quote, _), whose in zip(said, owner, strict=True) if whose == n]
            sentences = [quote.replace(old, name) for quote, old in formulas] if is_formulaic else own
            texts.append("\n".join(sentence for sentence in sentences if chance.random() < 0.85))
    return Corpus.of([Document(str(n), text, "text") for n, text in enumerate(texts)], lambda skipped: None)


class _Without:
    """Rows that lack some values."""

    def __init__(self, rows: Rows, hidden: np.ndarray) -> None:
        self._rows, self._hidden, self.sizes = rows, hidden, rows.sizes

    def __getitem__(self, row: int) -> np.ndarray:
        return self.gather(np.array([row]))[1]

    def gather(self, rows: np.ndarray, most: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        owner, values = self._rows.gather(rows, most)
        shown = ~np.isin(values, self._hidden, kind="table")
        return owner[shown], values[shown]


def _without_lists(corpus: Corpus, members: Sequence[Seed]) -> Corpus:
    """The corpus as if it lacked the lists that cover a class, so that the ranker learns to use prose."""
    terms = corpus.terms([name for member in members for name in (member.name, *member.aliases)])
    lists, hits = tally(corpus.listings.gather(distinct(terms[terms >= 0]))[1])
    hidden, without = lists[hits >= max(0.4 * len(members), 4)], copy(corpus)
    vars(without).update(listings=_Without(corpus.listings, hidden), cued=_Without(corpus.cued, hidden))
    return without
