"""`suchas.expand`: check the question, open the sources, run the pipeline, and report."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from suchas import pipeline
from suchas.entities.answers import combine
from suchas.entities.explanation import explain
from suchas.entities.report import make_report
from suchas.errors import SuchasError
from suchas.model import Progress, Seed, no_progress
from suchas.query.search import Query
from suchas.query.sources import SourceLike, Sources, open_sources
from suchas.result import Result
from suchas.steps import System
from suchas.systems import choose_system
from suchas.text.folding import key
from suchas.userfiles import SeedLike, as_seeds

if TYPE_CHECKING:
    from suchas.sources.web.settings import WebSettings


def expand(
    seeds: Iterable[SeedLike] = (),
    *,
    sources: Iterable[SourceLike] | SourceLike | None = None,
    about: str | None = None,
    top: int | None = None,
    below: int = 0,
    negatives: Iterable[str] = (),
    exclude: Iterable[str] = (),
    preset: str | None = None,
    model: str | Path | None = None,
    system: System | None = None,
    review: str | Path | None = None,
    all_columns: bool = False,
    web: WebSettings | None = None,
    progress: Progress = no_progress,
) -> Result:
    """Find the rest of the set that `seeds` belong to, as a ranked table with a source for every cell.

    A seed is a name, or a mapping of "name" and attributes. `sources` are files, folders, addresses and indexes; with
    None, the web is searched. `top=None` ends the list `below` rows after the set seems to end. `negatives` count
    against the lists that hold them, while `exclude` only hides names.
    """
    negatives, reviewed = _names(negatives), None
    if review is not None:
        from suchas.review import ReviewFile

        file = ReviewFile.read(Path(review))
        changes = (seeds, about, top, below, negatives, exclude, preset, model, system, all_columns)
        if sources is None and not any(changes) and (saved := file.result()) is not None:
            return saved
        reviewed = file.review
        seeds = reviewed.seeds(as_seeds(seeds) if seeds else [])
        negatives, about = (*negatives, *reviewed.negatives), about or reviewed.about
        sources = reviewed.default_sources() if sources is None else sources
    query = replace(make_query(seeds, about, negatives, top), below=max(below, 0))
    if system is not None and (preset or model):
        raise SuchasError("Give either system= or preset= and model=, since each chooses the whole system.")
    system = system or choose_system(preset, model)
    opened = sources_for(query, sources, web, progress, system)
    hidden = frozenset(key(name) for name in (*query.negatives, *_names(exclude)))
    query = replace(query, hidden=hidden, all_columns=all_columns)

    answers = pipeline.run(query, opened, system, progress)
    entities, columns = combine([(answer.entities, answer.columns) for answer in answers], query.top)
    entities = opened.cite_pages(entities)
    report = make_report(query, opened, answers, entities)
    result = Result(entities, columns, report, query.about, partial(explain, query, answers, entities))
    return reviewed.apply(result) if reviewed else result


def make_query(
    seeds: Iterable[SeedLike], about: str | None = None, negatives: Iterable[str] = (), top: int | None = None
) -> Query:
    checked: list[Seed] = as_seeds(seeds)
    if len(checked) < 2:
        given = f'Only one example was given ("{checked[0].name}")' if checked else "No examples were given"
        raise SuchasError(f"{given}, and it takes two to show what the set is. Name another member.")
    if top is not None and (not isinstance(top, int) or top < 1):
        raise SuchasError(f"top is the number of rows wanted, so it must be 1 or more, not {top!r}.")
    unwanted = {key(name): name for name in _names(negatives)}
    if both := next((seed.name for seed in checked if key(seed.name) in unwanted), None):
        raise SuchasError(f'"{both}" is both an example and a negative example. Leave it out of one of the two.')
    return Query(tuple(checked), " ".join((about or "").split()), tuple(unwanted.values()), top)


def sources_for(
    query: Query,
    sources: Iterable[SourceLike] | SourceLike | None,
    web: WebSettings | None,
    progress: Progress,
    system: System | None = None,
) -> Sources:
    """`sources`, opened; or with None, the pages that a web search for the seeds finds."""
    if sources is not None:
        return open_sources(sources, web=web, progress=progress)
    from suchas.api.web import search_sources

    return search_sources(query, web, progress, system)


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in map(str, [names] if isinstance(names, str) else names) if key(name))
