"""Smaller sources, drawn from the main corpus: a search's pages, a user's own texts, notes, or all but some lists."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from suchas.arrays.ragged import Rows, best, distinct, tally
from suchas.index.profiles.senses import Zone
from suchas.index.read.corpus import Corpus
from suchas.index.schema import DocKind
from suchas.model import Document, Seed, ignore
from suchas.query.search import Query, Search
from suchas.query.sources import open_sources
from suchas.text.wordlists import STOP_WORDS
from suchas.training.tasks import Task

_MOST_PAGES = 50  # about what a web search fetches
_PAGE_CHARS = 400_000
_LEAD_CHARS = 1500
_MOST_WORDS = 300_000  # of a collection of texts
_TOPIC_WORDS = 150_000
_LISTED = 0.7  # a list's F1 for a class
_NOUN = re.compile(r"\b(?:the|an?|of|[a-z]+al) ([a-z]{3,})(?=[.,;]| (?:of|in|and|is|are|was|were|to|for|that)\b)")


def corpus_of(documents: Iterable[Document]) -> Corpus:
    return Corpus.of(documents, ignore)


@cache
def own_corpus(named: Path | tuple[str, ...], main: Corpus) -> Corpus:
    """A file's documents, or those of the main corpus's texts that have some words most densely."""
    if isinstance(named, Path):
        return open_sources([named]).corpora[0]
    terms = main.terms(named)
    docs, times = tally(main.docs_at(main.occurrences.gather(terms[terms >= 0])[1]))
    sizes = main.doc_ends(docs) - main.doc_starts[docs]
    order = best((main.doc_kinds[docs] == DocKind.TEXT) * times / (sizes + 300), len(docs))
    return corpus_of(map(main.texts.document, docs[order][np.cumsum(sizes[order]) <= _TOPIC_WORDS].tolist()))


@lru_cache(maxsize=2)
def with_capital_nouns(corpus: Corpus) -> Corpus:
    """The same texts as if written like German, where a capital does not tell a name from a noun."""
    documents = list(map(corpus.texts.document, range(corpus.document_count)))
    nouns = {noun for document in documents for noun in _NOUN.findall(document.content)} - set(STOP_WORDS)

    def capitalised(word: re.Match[str]) -> str:
        return word[0].title() if word[0] in nouns else word[0]

    return corpus_of(replace(one, content=re.sub(r"\w+", capitalised, one.content)) for one in documents)


def searched(query: Query, corpus: Corpus, chance: random.Random) -> Corpus:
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
    return corpus_of(d for d in documents if len(d.content) <= _PAGE_CHARS)


def texts_naming(task: Task, corpus: Corpus, chance: random.Random) -> Corpus:
    """Texts that name some members, as a user's own collection would."""
    terms = corpus.terms([member.name for member in task.members])
    docs = distinct(corpus.docs_at(corpus.mentions.gather(terms[terms >= 0], 8)[1]))
    docs = docs[corpus.doc_kinds[docs] == DocKind.TEXT].tolist()
    docs = np.array(chance.sample(docs, len(docs)), np.int64)
    words = _MOST_WORDS / 20 ** chance.random()
    docs = docs[np.cumsum(corpus.doc_ends(docs) - corpus.doc_starts[docs]) <= words]
    return corpus_of(map(corpus.texts.document, docs.tolist()))


def articles_of_a_kind(task: Task, corpus: Corpus, chance: random.Random) -> tuple[Corpus, list[str]]:
    """The articles on some members, among others on their kind or on anything; and the subjects of them all."""
    senses, terms = corpus.senses, corpus.terms([member.name for member in task.members])
    own = senses.of(terms[terms >= 0])[1]
    keys = senses.keys.gather(own)[1]
    heads, times = tally(keys[keys % len(Zone) == Zone.HEAD])
    count, chosen = round(8 * 8 ** chance.random()), []
    alike = senses.holders.gather(heads[best(times, 1)])[1]
    for among, share in ((own, 1), (alike, chance.uniform(1, 6)), (np.arange(len(senses)), chance.choice([0, 0, 2]))):
        articles = among[senses.is_article[among]].tolist()
        chosen += chance.sample(articles, min(len(articles), round(count * share)))
    picked = np.array(chosen, np.int64)
    first = senses.tokens[picked].astype(np.int64)
    docs = distinct(corpus.docs_at(first))
    documents = map(corpus.texts.document, docs[corpus.doc_kinds[docs] == DocKind.TEXT].tolist())
    leads = (replace(one, content=one.content[:_LEAD_CHARS]) for one in documents)
    return corpus_of(leads), corpus.texts.spans(first, first + senses.sizes[picked])


def notes(tasks: Sequence[Task], corpus: Corpus, chance: random.Random) -> list[Document]:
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
    return [Document(str(n), text, "text") for n, text in enumerate(texts)]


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


def without_lists(corpus: Corpus, members: Sequence[Seed]) -> Corpus:
    """The corpus as if it lacked the lists that cover a class, so that the ranker learns to use prose."""
    lists, hits = _listing(corpus, members)
    hidden, without = lists[hits >= max(0.4 * len(members), 4)], copy(corpus)
    vars(without).update(listings=_Without(corpus.listings, hidden), cued=_Without(corpus.cued, hidden))
    return without


def is_listed(corpus: Corpus, members: Sequence[Seed]) -> bool:
    """Whether some list is more or less the class."""
    lists, hits = _listing(corpus, members)
    return bool((2 * hits / (corpus.lists.sizes(lists) + len(members)) >= _LISTED).any())


def _listing(corpus: Corpus, members: Sequence[Seed]) -> tuple[np.ndarray, np.ndarray]:
    """The lists that hold members, and how many each."""
    terms = corpus.terms([name for member in members for name in (member.name, *member.aliases)])
    return tally(corpus.listings.gather(distinct(terms[terms >= 0]))[1])
