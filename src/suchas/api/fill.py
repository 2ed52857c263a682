"""`suchas.fill`: give back the user's rows with their blank cells filled, and say why any are still blank."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from suchas.errors import SuchasError
from suchas.model import Document, Entity, Progress, Report, Seed, Skipped, Value, no_progress
from suchas.pipeline.fill import FilledRow, examples_among, fill_rows
from suchas.query.sources import SourceLike, Sources, open_sources
from suchas.result import Result
from suchas.text.folding import key
from suchas.userfiles import SeedLike, as_rows
from suchas.userfiles.seeds import Rows

if TYPE_CHECKING:
    from suchas.sources.web.settings import WebSettings

_NO_NAME = "the row has no name"
_NOT_NAMED = "the name is in no source"
_DOUBTFUL = "the values found are too doubtful, or disagree"
_NAMESAKE = "another row has the name, and no source gives a value beside this row's other cells"
_NO_VALUE = "no source gives a value"


def fill(
    rows: Iterable[SeedLike],
    *,
    sources: Iterable[SourceLike] | SourceLike | None = None,
    about: str | None = None,
    web: WebSettings | None = None,
    progress: Progress = no_progress,
) -> Result:
    """Fill the blank cells of `rows`. Every row comes back, in its place and spelling, and no filled cell changes.

    A row is a name, or a mapping of "name" and cells. A column that no row has a value for is filled from its heading.
    `sources` are files, folders, addresses and indexes; with None, the web is searched.
    """
    sheet, topic = checked_rows(rows), " ".join((about or "").split())
    if sources is None:
        opened = search_for_rows(sheet, topic, web, progress)
    else:
        opened = open_sources(sources, web=web, progress=progress)
    filled = fill_rows(sheet, topic, opened, progress)
    entities = opened.cite_pages(map(_entity, sheet, filled))
    columns = tuple(sheet[0].attributes)
    cited = (value.evidence for entity in entities for column in columns for value in entity.cell(column))
    report = Report(
        tuple(dict.fromkeys(row.name for row, one in zip(sheet, filled, strict=True) if row.name and not one.is_named)),
        len({evidence.source for some in cited for evidence in some}),
        tuple(opened.skipped),
        (*opened.notes, *(_count(column, sheet, filled) for column in columns)),
    )
    return Result(entities, columns, report, topic, partial(_explain, sheet, filled), sheet=sheet.sheet)


def checked_rows(rows: Iterable[SeedLike]) -> Rows:
    """The rows, each with every column. Raises if they leave nothing to fill."""
    sheet = as_rows(rows)
    if not any(key(row.name) for row in sheet):
        raise SuchasError("No row has a name, so there is nothing to fill. Give a row for each thing.")
    if not sheet[0].attributes:
        raise SuchasError('The rows have names and no other column. Add a heading to fill, such as "capital".')
    return sheet


def search_for_rows(
    rows: Sequence[Seed], about: str = "", web: WebSettings | None = None, progress: Progress = no_progress
) -> Sources:
    """The web's pages that list the rows, and then pages on each row that those leave blank, up to `max_lookups`."""
    from suchas.sources.web.search import NoHitsError, search_rows, search_web
    from suchas.sources.web.settings import WebSettings

    settings = web or WebSettings()
    skipped: list[Skipped] = []
    notes: list[str] = []
    pages: list[Document] = []
    if len(examples := examples_among(rows)) > 1:
        with suppress(NoHitsError):  # each row may still have a page of its own
            pages = search_web(examples, about, settings, skipped.append, notes.append, progress)
    filled = fill_rows(rows, about, Sources(tuple(pages)), progress)
    blank = {row.name: names for row, one in zip(rows, filled, strict=True) if (names := _blank_columns(row, one))}
    blank.pop("", None)
    # Two examples' own pages show where the others' give their values.
    shown = [(row.name, list(row.attributes)) for row in examples[:2] if any(row.attributes.values())]
    for wanted in (list(blank.items()), shown) if blank and settings.max_lookups != 0 else ():
        fetched = {page.source for page in pages}
        pages += search_rows(wanted, about, settings, skipped.append, notes.append, progress, fetched=fetched)
        settings = replace(settings, max_lookups=len(shown))
    if not pages:
        causes = [*notes, *(f"{each.source}: {each.reason}." for each in skipped[:3])]
        raise SuchasError(" ".join(["The search found no page on any row.", *causes]))
    return replace(open_sources(pages), skipped=skipped, notes=tuple(notes))


def _blank_columns(row: Seed, filled: FilledRow) -> list[str]:
    return [column for column in row.attributes if _why_blank(row, filled, column)]


def _entity(row: Seed, filled: FilledRow) -> Entity:
    own = {name: tuple(Value(text, text) for text in texts) for name, texts in row.attributes.items() if texts}
    cells = own | filled.cells
    asserted = [value for name in row.attributes for value in cells.get(name, ()) if not value.rival]
    evidence = dict.fromkeys(value.evidence[0] for value in asserted if value.evidence)
    return Entity(row.name, 1.0, row.aliases, True, (), tuple(evidence), cells)


def _why_blank(row: Seed, filled: FilledRow, column: str) -> str:
    """Empty for a cell that has a value."""
    values = filled.cells.get(column, ())
    if row.attributes[column] or any(not value.rival for value in values):
        return ""
    if not key(row.name):
        return _NO_NAME
    if values:
        return _DOUBTFUL
    return _NOT_NAMED if not filled.is_named else _NAMESAKE if filled.has_namesake else _NO_VALUE


def _count(column: str, rows: Sequence[Seed], filled: Sequence[FilledRow]) -> str:
    pairs = zip(rows, filled, strict=True)
    reasons = Counter(_why_blank(row, one, column) for row, one in pairs if not row.attributes[column])
    if not (blank := reasons.total()):
        return f"{column}: no cell was blank."
    count = f"{column}: filled {reasons.pop('', 0):,} of {blank:,} blank cell{'s' * (blank != 1)}."
    why = "; ".join(f"in {times:,}, {reason}" for reason, times in reasons.most_common())
    return f"{count} Still blank: {why}." if why else count


def _explain(rows: Sequence[Seed], filled: Sequence[FilledRow], name: str) -> str:
    lines = []
    for number, (row, one) in enumerate(zip(rows, filled, strict=True), 1):
        if key(row.name) == key(name):
            lines.append(f'"{row.name}" is row {number:,}.')
            for column, texts in row.attributes.items():
                why = _why_blank(row, one, column)
                lines.append(f"  {column}: " + ("given." if texts else f"blank, as {why}." if why else "filled."))
                lines += [
                    f'    {value.text} ({value.score:.2f}{", a rival" * value.rival}): "{item.quote}" in {item.source}'
                    for value in one.cells.get(column, ())
                    for item in value.evidence[:1]
                ]
    return "\n".join(lines) or f'"{name}" is not one of the rows.'
