"""Say why a name ranks where it does, or why it is absent."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from suchas.arrays.ragged import find
from suchas.entities.report import absence
from suchas.model import ACCEPTED, Entity
from suchas.query.search import Query
from suchas.steps import Answer, Ranking
from suchas.text.folding import key

_LISTS_SHOWN = 5
_HOW = {
    "lists": "it is in lists with your examples or with other members",
    "records": "it is a record laid out as your examples are",
    "item pages": "it has a page of its own, laid out as your examples' pages are",
    "patterns": "sentences speak of it in the words that they use for your examples",
    "distributional": "it has the same words around it as your examples",
    "topics": "it is mentioned beside the topic, or beside what your examples have in common",
    "propagation": "it is defined as your examples are, or listed with things that are",
}


def explain(query: Query, answers: Sequence[Answer], entities: Sequence[Entity], name: str) -> str:
    wanted = key(name)
    if wanted in query.hidden:
        role = "a negative example" if wanted in map(key, query.negatives) else "among the names to exclude"
        return f'"{name}" is left out because it is {role}.'
    rank = next(
        (n for n, e in enumerate(entities) if any(key(known) == wanted for known in (e.name, *e.aliases))), None
    )
    rankings = [answer.ranking for answer in answers if answer.ranking]
    if rank is not None:
        lines = [*_present(entities[rank], rank, len(entities))]
        spellings = [entities[rank].name, *entities[rank].aliases]
        if not entities[rank].seed:
            lines[1:1] = dict.fromkeys(line for ranking in rankings for line in _reasons(ranking, spellings))
        return "\n".join(lines + [line for ranking in rankings for line in _lists(ranking, spellings)])
    lines = [line for ranking in rankings for line in _absent(ranking, name)]
    return "\n".join(lines) or absence(name, answers)


def _present(entity: Entity, rank: int, count: int) -> Iterator[str]:
    side = "in the set" if entity.score >= ACCEPTED else f"under the cut-off of {ACCEPTED}"
    standing = "It is one of your examples" if entity.seed else f"Its score of {entity.score:.2f} puts it {side}"
    yield f'"{entity.name}" is number {rank + 1} of {count}. {standing}.'
    yield from (f"Found by {by}: {_HOW[by]}." if by in _HOW else f"Found by {by}." for by in entity.found_by)
    yield from (f'  {evidence.source}: "{evidence.quote}"' for evidence in entity.evidence)


def _reasons(ranking: Ranking, spellings: Sequence[str]) -> list[str]:
    """The ranker's reasons for the spelling that it scored highest."""
    rows = find(ranking.candidates.terms, ranking.search.corpus.terms(spellings))
    rows = rows[rows >= 0]
    return ranking.reasons(int(rows[ranking.scores[rows].argmax()])) if len(rows) else []


def _absent(ranking: Ranking, name: str) -> Iterator[str]:
    corpus, candidates = ranking.search.corpus, ranking.candidates
    row = int(find(candidates.terms, ranking.search.number([name]))[0])
    if row >= 0:
        score, ahead = ranking.scores[row], np.count_nonzero(ranking.scores > ranking.scores[row])
        where = f"under the cut-off of {ACCEPTED}" if score < ACCEPTED else "past the rows that you asked for"
        yield f'"{name}" was a candidate. It scored {score:.2f}, {where}, with {ahead:,} candidates ahead of it.'
        yield from ranking.reasons(row)
        yield from (
            f"Found by {by}: {_HOW.get(by, 'your extractor')}."
            for by, at in candidates.footprint.items()
            if at[row] >= 0
        )
    elif places := len(corpus.search(name)[0]):
        yield f'"{name}" occurs {places:,} times in the sources, but is not listed or spoken of as your examples are.'
    else:
        return
    yield from _lists(ranking, [name])


def _lists(ranking: Ranking, spellings: Sequence[str]) -> Iterator[str]:
    """Which of the most trusted lists hold a name."""
    corpus = ranking.search.corpus
    lists = np.concatenate([np.zeros(0, np.int64), *(e.lists for e in ranking.candidates.extractions.values())])
    lists, terms = lists[:_LISTS_SHOWN], corpus.terms(spellings)
    if len(lists):
        yield "The lists that fit your examples best:"
    for listed, (source, _) in zip(lists.tolist(), corpus.texts.sources(corpus.list_docs[lists]), strict=True):
        verdict = "has it" if np.isin(corpus.lists[listed], terms).any() else "lacks it"
        yield f"  {source} ({len(corpus.lists[listed]):,} items): {verdict}"
