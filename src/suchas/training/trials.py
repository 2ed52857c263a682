"""Put each task's questions to sources of every kind: a whole corpus, one that lacks the lists, a few pages, prose."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import islice

import numpy as np

from suchas.arrays.ragged import best
from suchas.index.read.corpus import Corpus
from suchas.index.schema import Count
from suchas.model import Document, Seed
from suchas.query.search import Query, Search
from suchas.training.corpora import (
    articles_of_a_kind,
    corpus_of,
    is_listed,
    notes,
    own_corpus,
    searched,
    texts_naming,
    with_capital_nouns,
    without_lists,
)
from suchas.training.questions import questions
from suchas.training.tasks import Task

_FEWEST_MEMBERS = 5
_MISTAKEN = 0.06  # the share of drawn questions that have a wrong seed
_LARGE = 45  # members: few closed sets have so many, so each is asked for more often
_VAST = 1500  # members: a question about such a class takes seconds


@dataclass(frozen=True)
class Trial:
    task: Task
    query: Query
    source: Corpus
    setting: str  # "whole", "hidden", "narrowed", "pages", "folder", "prose" or "notes"

    def search(self) -> Search:
        is_hidden = self.setting == "hidden"
        return Search(self.query, without_lists(self.source, self.task.members) if is_hidden else self.source)


def trials(task: Task, corpora: Sequence[Corpus], others: Sequence[Task]) -> Iterator[Trial]:
    """The first corpus is the main one. Any other gets two questions."""
    chance = random.Random(task.name)
    if task.page is not None:
        pages = [other.page for other in others if other.page and other is not task]
        corpus = corpus_of([task.page, *chance.sample(pages, min(2, len(pages)))])
        yield Trial(task, next(questions(task, task.members, chance)), corpus, "pages")
        return
    # Examples alone cannot ask for a set that nothing lists. Whoever gives them means more of their kind.
    needs_title = not (task.is_open or task.asked or is_listed(corpora[0], task.members))
    titled = replace(task, is_part=task.is_part or needs_title)

    def ask(corpus: Corpus, setting: str, count: int) -> Iterator[Trial]:
        usable = _usable(task, corpus)
        for query in islice(questions(titled, usable, chance), count * (len(usable) >= _FEWEST_MEMBERS)):
            if len(query.seeds) > 2 and chance.random() < _MISTAKEN:
                stranger = Seed(chance.choice(chance.choice(others).members).name)
                query = replace(query, seeds=(*query.seeds[:2], stranger, *query.seeds[2:]))
            yield Trial(task, query, corpus, setting)

    main, setting = (own_corpus(task.corpus, corpora[0]), "prose") if task.corpus else (corpora[0], "whole")
    yield from (Trial(task, query, main, setting) for query in task.asked)
    if task.corpus or task.is_sample:
        yield from ask(main, setting, 4 if task.is_sample else 8 if task.strays else 16)
        yield from ask(with_capital_nouns(main), setting, 3 if task.strays else 6) if task.corpus else ()
        yield from () if task.corpus or task.judged else _among_its_kind(task, main, chance)
        return
    for corpus in corpora[1:]:
        yield from ask(corpus, "whole", 2)
    if task.is_open:
        yield from ask(main, "whole", 3 if len(task.members) > _VAST else 6)
        prose = texts_naming(task, main, chance)
        yield from ask(with_capital_nouns(prose) if chance.random() < 0.2 else prose, "prose", 3)
    elif drawn := list(ask(main, "whole", 2 if len(task.members) < _LARGE else 6)):
        yield from drawn
        yield from (replace(drawn[0], setting="hidden") for _ in range(chance.random() < 0.3))
        if task.is_part:  # only rejected rows will say which part of the wider set is meant
            yield replace(drawn[1], query=replace(drawn[1].query, about=""), setting="narrowed")
        if chance.random() < 0.15:
            texts = notes([task, *chance.sample(others, min(2, len(others)))], main, chance)
            yield from ask(corpus_of(texts), "notes", 1)
        yield from _in_a_folder(task, others, main, chance)
    if chance.random() < 0.4:
        for trial in ask(main, "pages", 1):
            found = searched(trial.query, main, chance)
            yield replace(trial, source=found)
            yield from ask(found, "pages", 1)
            if task.is_part:
                yield Trial(task, replace(trial.query, about=""), found, "narrowed")


def _among_its_kind(task: Task, main: Corpus, chance: random.Random) -> Iterator[Trial]:
    """A class that definitions give, in a folder of articles that are alike: the horror films among films."""
    corpus, subjects = articles_of_a_kind(task, main, chance)
    task = replace(task, is_sample=False, is_part=True, strays=(*task.strays, *subjects))
    usable = [member for member in task.members if member.name in subjects]
    for query in islice(questions(task, usable, chance), 4 * (len(usable) >= _FEWEST_MEMBERS)):
        yield Trial(task, query, corpus, "prose")


def _in_a_folder(task: Task, others: Sequence[Task], main: Corpus, chance: random.Random) -> Iterator[Trial]:
    """Bare lists of the class, of parts of it, of a wider set and of other things, and perhaps some texts.

    Someone who brings a few lists wants all of the one that `about` or a rejected name singles out, or else all that
    the lists agree on, whatever stands beside them.
    """
    strangers = [other for other in chance.sample(others, min(8, len(others))) if other.unit != task.unit]
    if not strangers:
        return
    own, more = (chance.sample(t.members, min(len(t.members), chance.randint(6, 50))) for t in (task, strangers[0]))
    has_wider = chance.random() < 0.5
    if has_wider and len(own) >= 10:  # the rest of the wider set is mostly of the same kind
        own, more = own[: (cut := round(len(own) * chance.uniform(0.5, 0.8)))], own[cut:]
    task = replace(task, members=tuple(own), rare=(), tolerated=(), asked=(), is_part=False)
    query = next(questions(task, own[: len(own) // 2 + 1], chance))
    query = replace(query, about=task.about) if has_wider and chance.random() < 0.4 else query
    title = task.about if has_wider else chance.choice([task.about, task.about, "List"])
    copies, share = round((3 if has_wider else 60) ** (chance.random() ** 2)), chance.choice([1, 1, 0.85, 0.65])
    lists = [(title, own if copies < 3 else chance.sample(own, round(share * len(own)))) for _ in range(copies)]
    if not has_wider and chance.random() < 0.2:  # only a list that lacks the seeds has the last members
        given = {seed.name for seed in query.seeds}
        lists = [(title, own[: len(own) * 3 // 4]), ("Members", [one for one in own if one.name not in given])]
    lists += [(chance.choice([title, strangers[0].about]), own[: len(own) * 2 // 3])] * chance.randint(0, 1)
    wider = [*own, *more[: chance.randint(3, 2 * len(own))]]
    # The wider set's heading has some of the same words: "nominees" in place of "winners".
    words = [word for word in task.about.split() if len(word) > 3]
    shared = chance.sample(words, chance.randrange(len(words))) if words else []
    headings = [" ".join([*shared, *other.about.split()[-2:]]) for other in strangers]
    lists += [(heading, wider) for heading in headings[: chance.randint(1, 3) * has_wider]]
    unrelated = strangers[-chance.randint(1, 5) :]
    lists += [(other.about, list(other.members[: chance.randint(5, 16)])) for other in unrelated]
    documents = []
    for n, (heading, members) in enumerate(lists):
        items = "".join(f"<li>{escape(member.name)}" for member in chance.sample(members, len(members)))
        page = f"<title>{escape(heading)}</title><h1>{escape(heading)}</h1><ul>{items}</ul>"
        documents.append(Document(f"https://site{n}.org/", page, "html"))
    if chance.random() < 0.4:
        for name in (member.name for member in (*own[: chance.randint(len(own) // 3, len(own))], *more)):
            text = f"This page on {name} was last changed in the spring. Write to us if you know more of {name}.\n"
            documents.append(Document(name, text * chance.randint(1, 12), "text", name))
    if chance.random() < 0.4:
        documents += notes(chance.sample(strangers, min(3, len(strangers))), main, chance)
        for name in (member.name for member in unrelated[0].members[: chance.randint(0, 8)]):
            documents.append(Document(name, f"{name} is one of the {unrelated[0].about}.", "text", name))
    if len(query.seeds) > 2 and chance.random() < 3 * _MISTAKEN:
        query = replace(query, seeds=(*query.seeds[:2], Seed(strangers[-1].members[0].name), *query.seeds[3:]))
    yield Trial(task, query, corpus_of(documents), "narrowed" if has_wider and not query.about else "folder")


def _usable(task: Task, corpus: Corpus) -> list[Seed]:
    """The members that a user might name, the best known first. Of an open class, the obscure are left out."""
    terms = corpus.terms([member.name for member in task.members])
    fame = np.where(terms >= 0, corpus.counts[terms, Count.DOCUMENTS], 0)
    rows = best(fame, max(40, len(fame) // 8) if task.is_open else len(fame))
    return [task.members[row] for row in rows.tolist() if fame[row] > 0]
