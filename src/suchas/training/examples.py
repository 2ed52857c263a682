"""Put a task's questions to corpora of several kinds, and label the lists and the candidates that come back."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from suchas import pipeline
from suchas.arrays.ragged import best, distinct, find, highest, tally
from suchas.extractors.lists import ListExtractor
from suchas.extractors.lists.labels import Labels
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count, DocKind
from suchas.model import Seed
from suchas.query.search import Features, Query, Search, with_and_without
from suchas.steps import System
from suchas.text.names import variants
from suchas.training.tasks import Task, questions

_FEWEST_MEMBERS = 5
_FEW_PAGES = 10
_FEW_TEXTS = 80
_MOST_ROWS = 1600


@dataclass(frozen=True)
class Trial:
    task: Task
    query: Query
    corpus: Corpus
    setting: str  # "whole", "hidden" (the lists that cover the class are passed over), "text" or a few "pages"


@dataclass(frozen=True)
class Rows:
    """Labelled examples from one trial."""

    unit: str
    name: str
    setting: str
    features: Features
    targets: Features
    weights: np.ndarray
    is_open: bool = False


def trials(task: Task, corpora: Sequence[Corpus], others: Sequence[Task]) -> Iterator[Trial]:
    """The first corpus is the main one. The others, such as one of text alone, get fewer questions."""
    chance, is_open = random.Random(task.name), task.judged is not None
    if task.page is not None:
        strangers = [
            other.page for other in chance.sample(others, min(3, len(others))) if other.page and other is not task
        ]
        corpus = Corpus.of([task.page, *strangers], lambda skipped: None)
        yield from (Trial(task, query, corpus, "pages") for query in islice(questions(task, task.members, chance), 2))
        return
    for number, corpus in enumerate(corpora):
        if len(usable := _usable(task, corpus)) < _FEWEST_MEMBERS:
            continue
        asked = questions(task, usable, chance)
        plan = ["text"] * 2 if number else ["whole"] * 4 if is_open else ["whole"] * 6 + ["hidden"] * 2
        yield from (Trial(task, query, corpus, setting) for setting, query in zip(plan, asked, strict=False))
        if not is_open:
            for query in islice(asked, 2):
                few = _few_documents(query, usable, corpus, chance, _FEW_TEXTS if number else _FEW_PAGES)
                yield Trial(task, query, few, "pages")


def _usable(task: Task, corpus: Corpus) -> list[Seed]:
    """The members that a user might name: those in the corpus, and of an open class, its better-known ones."""
    terms = corpus.terms([member.name for member in task.members])
    fame = np.where(terms >= 0, corpus.counts[terms, Count.DOCUMENTS], 0)
    rows = best(fame, max(60, len(fame) // 20) if task.judged is not None else len(fame))
    return [task.members[row] for row in rows.tolist() if fame[row] > 0]


def _few_documents(query: Query, members: Sequence[Seed], corpus: Corpus, chance: random.Random, most: int) -> Corpus:
    """Some of the documents that name the seeds, and a third as many that name other members."""
    chosen: list[int] = []
    count = chance.randint(most // 5, most)
    for seeds, share in ((query.seeds, count), (tuple(chance.sample(list(members), 4)), count // 3)):
        places = Search(replace(query, seeds=seeds), corpus).seed_places
        docs, named = tally(np.concatenate([distinct(corpus.docs_at(first)) for first, _ in places]))
        merit = named + (corpus.doc_kinds[docs] == DocKind.HTML) * 0.5 + np.array([2 * chance.random() for _ in docs])
        merit -= 9 * (corpus.doc_chars[docs] > 3_000_000 // most)
        chosen += docs[best(merit, share)].tolist()
    return Corpus.of([corpus.texts.document(doc) for doc in dict.fromkeys(chosen)], lambda skipped: None)


class Answers:
    """Which terms of one corpus are members of a task's class, and which are neither right nor wrong."""

    def __init__(self, task: Task, search: Search) -> None:
        self.task = task
        is_open = task.judged is not None
        spellings = [[m.name] if is_open else _spellings(m, search.kind) for m in task.members]
        terms = search.number([name for some in spellings for name in some])
        self._terms, first = np.unique(terms, return_index=True)
        self._members = np.repeat(np.arange(len(spellings)), list(map(len, spellings)))[first]
        self._tolerated = distinct(search.number(task.tolerated))
        self._judged = distinct(search.corpus.terms(task.judged)) if task.judged is not None else None
        self.size = max(len(distinct(self._members[self._terms < search.corpus.term_count])), 1)

    def member(self, terms: np.ndarray) -> np.ndarray:
        """Which member each term names, or -1."""
        return np.append(self._members, -1)[find(self._terms, terms)]

    def counts(self, terms: np.ndarray) -> np.ndarray:
        """Whether each term's label is known."""
        judged = True if self._judged is None else find(self._judged, terms) >= 0
        return (self.member(terms) >= 0) | judged & (find(self._tolerated, terms) < 0)


def _spellings(member: Seed, kind: str) -> list[str]:
    longer = [spelling for spelling in variants(member.name) if len(spelling) > 8]
    return [member.name, *member.aliases, *longer, *with_and_without(member.name, kind)]


def _list_quality(corpus: Corpus, lists: np.ndarray, answers: Answers) -> Features:
    owner, terms = corpus.lists.gather(lists)
    right, counted = (
        np.bincount(owner, flags, len(lists)) for flags in (answers.member(terms) >= 0, answers.counts(terms))
    )
    precision = right / np.maximum(counted, 1)
    # An open class is far larger than its labelled part.
    recall = (right / answers.size).clip(max=1) * (1 if answers.task.judged is None else 0.2)
    return {
        "precision": precision,
        "recall": recall,
        "f1": 2 * precision * recall / np.maximum(precision + recall, 1e-9),
    }


def _hidden(trial: Trial, answers: Answers) -> tuple[int, ...]:
    if trial.setting != "hidden":
        return ()
    terms = trial.corpus.terms([name for member in trial.task.members for name in (member.name, *member.aliases)])
    lists, hits = tally(trial.corpus.listings.gather(distinct(terms[terms >= 0]))[1])
    return tuple(lists[hits >= max(0.3 * answers.size, 4)].tolist())


def list_rows(trial: Trial) -> Rows | None:
    search = Search(trial.query, trial.corpus)
    answers = Answers(trial.task, search)
    found = ListExtractor(lambda features, count: {}, hidden=_hidden(trial, answers)).seed_lists(search, Labels(search))
    if found is None:
        return None
    targets = _list_quality(trial.corpus, found[0].lists, answers)
    weights = np.ones(len(found[0].lists))
    return Rows(trial.task.unit, trial.task.name, trial.setting, _compact(found[1]), targets, weights)


def candidate_rows(trial: Trial, system: System) -> Rows | None:
    search = Search(trial.query, trial.corpus)
    if not len(search.all_seed_terms):
        return None
    answers = Answers(trial.task, search)
    hidden = _hidden(trial, answers)
    extractors = tuple(replace(e, hidden=hidden) if isinstance(e, ListExtractor) else e for e in system.extractors)
    candidates = pipeline.propose(search, replace(system, extractors=extractors))
    features = pipeline.describe(search, candidates, system)
    member, counted = answers.member(candidates.terms), answers.counts(candidates.terms)
    promise = sum(
        np.nan_to_num(values) for name, values in features.items() if name.endswith(".confidence")
    ) + np.zeros(len(member))
    # A seed teaches nothing, and of a member's spellings only the likeliest need rank high.
    likeliest = promise >= highest(member + 1, promise, len(trial.task.members) + 1)[member + 1]
    counted &= (member < 0) | likeliest & ~np.isin(member, answers.member(search.all_seed_terms))
    counted &= ~np.isin(candidates.terms, search.all_seed_terms)
    rows, weights = _thinned(np.flatnonzero(counted), promise, member >= 0, trial.task.judged is None)
    if not len(rows):
        return None
    weights = weights / (np.sum(weights[member[rows] >= 0]) + 20) ** 0.8
    targets = {
        "member": (member[rows] >= 0).astype(float),
        "size": np.full(len(rows), answers.size - len(trial.query.seeds)),
    }
    return Rows(
        trial.task.unit,
        trial.task.name,
        trial.setting,
        _compact(features, rows),
        targets,
        weights,
        trial.task.judged is not None,
    )


def _thinned(
    rows: np.ndarray, promise: np.ndarray, right: np.ndarray, is_closed: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The most promising rows and a closed set's members, and an even sample that stands for the rest."""
    kept = right[rows] & is_closed
    kept[best(promise[rows], _MOST_ROWS // 8)] = True
    step = len(rows) // (_MOST_ROWS // 8 if is_closed else _MOST_ROWS) + 1
    sampled = ~kept & (np.arange(len(rows)) % step == 0)
    return rows[kept | sampled], np.where(kept, 1.0, step)[kept | sampled]


def _compact(features: Features, rows: np.ndarray | slice = slice(None)) -> Features:
    return {name: np.asarray(values, np.float32)[rows] for name, values in features.items()}
