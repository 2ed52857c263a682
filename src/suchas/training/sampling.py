"""Draw candidates for a person to label."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from suchas.entities.rows import from_terms
from suchas.errors import SuchasError
from suchas.export.plain import delimited
from suchas.model import Entity, Evidence, Note, Progress, ignore, no_progress
from suchas.pipeline.ranking import rank
from suchas.query.search import Query
from suchas.query.sources import SourceLike, open_sources
from suchas.text.folding import key
from suchas.text.tokens import stable_hash
from suchas.training.per_class import check_seeds, system_to_train
from suchas.userfiles.layout import guard


def sample_candidates(
    query: Query,
    sources: Iterable[SourceLike] | SourceLike,
    count: int,
    *,
    preset: str | None = None,
    model: str | Path | None = None,
    skip: Iterable[str] = (),
    note: Note = ignore,
    progress: Progress = no_progress,
) -> list[Entity]:
    """At most `count` candidates, shuffled, and the same ones each time. `skip` names those already labelled.

    For a preset they are drawn evenly, as in the paper. The default system proposes far more than it accepts, so there
    a candidate's chance falls with its rank; an even draw would hold hardly a member.
    """
    system, seen = system_to_train(preset, model), set(map(key, (*skip, *query.negatives)))
    opened = open_sources(sources, progress=progress)
    check_seeds(query, opened, note)
    entities, priorities = [], []
    for ranked in rank(query, opened.corpora, system, progress):
        for place, found in enumerate(
            from_terms(ranked.search, ranked.candidates, ranked.scores, len(ranked.scores)), 1
        ):
            if found.member.seed is None and seen.isdisjoint(found.keys()):
                seen.add(key(found.member.name))
                entities.append(found.entity({}))
                # The lowest of these are a weighted draw without replacement (Efraimidis and Spirakis 2006).
                priorities.append(-np.log(_lot(found.member.name)) * (1 if preset else place + count / 4))
    if not entities:
        raise SuchasError("This query has no candidates left to label. `suchas expand` shows what it finds.")
    drawn = [entities[n] for n in np.argsort(priorities, kind="stable")[:count]]
    return sorted(drawn, key=lambda entity: stable_hash(entity.name))


def _lot(name: str) -> float:
    """A number between 0 and 1 that looks random."""
    return (stable_hash(f"lot {name}") + 1) / 2**64


def labelling_sheet(entities: Sequence[Entity]) -> bytes:
    """CSV with an empty column "label". It shows no scores, which would sway the labels."""
    grounds = [entity.evidence[0] if entity.evidence else Evidence("", "") for entity in entities]
    rows = [(entity.name, "", one.quote, one.source) for entity, one in zip(entities, grounds, strict=True)]
    return delimited([("name", "label", "quote", "source"), *([guard(cell) for cell in row] for row in rows)], ",")
