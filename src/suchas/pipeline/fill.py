"""Fill the blank cells of rows that are given. Nothing is ranked: the rows are the set."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from suchas.attributes.claims import Claim, Witness
from suchas.attributes.filling import asked_claims
from suchas.attributes.namesakes import differ, match_rows
from suchas.attributes.readers import from_one_reader
from suchas.attributes.routes import record_claims
from suchas.attributes.routes.members import Members
from suchas.attributes.values import Attributes, fuse
from suchas.collector import collector_paused
from suchas.extractors.pages import RecordExtractor
from suchas.model import Entity, Progress, Record, Seed
from suchas.pipeline.layouts import answer_from_layout
from suchas.query.search import Query, Search
from suchas.query.sources import Sources
from suchas.steps import Member
from suchas.systems import default_system
from suchas.text.folding import key
from suchas.text.values import is_no_value

_MOST_EXAMPLES = 6  # rows that are shown to the record extractor, or searched for together


@dataclass(frozen=True)
class FilledRow:
    cells: Attributes
    is_named: bool  # whether any source has the row's name
    has_namesake: bool = False  # whether another row has its name, and its cells say that that is another thing


def examples_among(rows: Sequence[Seed]) -> tuple[Seed, ...]:
    """The few rows that show the most cells, one for each name."""
    fullest = sorted(map(_without_placeholders, rows), key=lambda row: -sum(map(bool, row.attributes.values())))
    by_name = {key(row.name): row for row in reversed(fullest) if key(row.name)}
    examples = [row for row in fullest if by_name.get(key(row.name)) is row][:_MOST_EXAMPLES]
    shown = [row for row in examples if any(row.attributes.values())]
    return tuple(shown if len(shown) > 1 else examples)


@collector_paused()
def fill_rows(rows: Sequence[Seed], about: str, sources: Sources, progress: Progress) -> list[FilledRow]:
    """The cells of each row."""
    shown = list(map(_without_placeholders, rows))
    filled = _fill_distinct(shown, about, sources, progress)
    # A placeholder is no example, but it is the user's, and stays.
    return [
        replace(one, cells={c: cell for c, cell in one.cells.items() if row.attributes[c] == seen.attributes[c]})
        for row, seen, one in zip(rows, shown, filled, strict=True)
    ]


def _without_placeholders(row: Seed) -> Seed:
    """The row with blanks for cells such as "?", "-" and "TBD"."""
    held = {column for column, texts in row.attributes.items() if any(key(t) and not is_no_value(t) for t in texts)}
    return replace(row, attributes={column: texts * (column in held) for column, texts in row.attributes.items()})


def _fill_distinct(rows: Sequence[Seed], about: str, sources: Sources, progress: Progress) -> list[FilledRow]:
    """Rows that are alike in name and cells are filled once."""
    distinct = {_content(row): row for row in reversed(rows) if key(row.name)}
    seeds = tuple(reversed(distinct.values()))
    members = [Member(row.name, row.aliases, (), 1.0, n) for n, row in enumerate(seeds)]
    examples = Query(examples_among(seeds), about)
    progress("Reading the pages")
    listed = _listed_on_pages(examples, sources)
    claims, named = _listed_claims(seeds, listed)
    given = {column for entity in listed if not entity.seed for column in entity.attributes}
    wanted = {(n, column) for n, row in enumerate(seeds) for column, texts in row.attributes.items() if not texts}
    wanted -= {(n, column) for n, column in wanted if n in named and column in given}
    open_columns = {column for _, column in wanted}
    headings = [heading for heading in seeds[0].attributes if heading in open_columns]
    for corpus in sources.corpora if wanted else ():
        located = Members(Search(Query(seeds, about), corpus), members)
        found = []
        for done, heading in enumerate(headings):
            progress("Filling cells", done, len(headings))
            found += asked_claims(located, [heading])
        if not listed:
            found = from_one_reader(_from_records(examples, located), found, located.given)
        claims += [claim for claim in found if not listed or (claim.member, claim.column) in wanted]
        named |= {*located.mentions.member.tolist(), *(claim.member for claim in found)}
    cells, _ = fuse([claim for claim in claims if claim.column in seeds[0].attributes], members, seeds)
    differing = differ([key(row.name) for row in seeds], [row.attributes for row in seeds])
    filled = {_content(row): FilledRow(cells[n], n in named, differing[n]) for n, row in enumerate(seeds)}
    return [filled.get(_content(row), FilledRow({}, False)) for row in rows]


def _content(row: Seed) -> tuple[object, ...]:
    return key(row.name), row.aliases, *row.attributes.values()


def _from_records(examples: Query, located: Members) -> list[Claim]:
    """What the record extractor reads of the rows, where there are few enough pages for it."""
    if len(examples.seeds) < 2 or not located.search.effort.thorough:
        return []
    record_sets = []
    own: dict[int, list[Record]] = defaultdict(list)
    for some in RecordExtractor().extract(Search(examples, located.corpus), {}).record_sets:
        things = [
            Seed(r.name, {c: tuple(f.text for f in fields) for c, fields in r.fields.items()}) for r in some.records
        ]
        matches = dict(match_rows(located.search.query.seeds, things))
        for row, found in matches.items():
            own[row] += (some.records[n] for n in found)
        matched = sorted({n for found in matches.values() for n in found})
        record_sets.append(replace(some, records=tuple(some.records[n] for n in matched)))
    members = [replace(member, seed=None, records=tuple(own[n])) for n, member in enumerate(located.members)]
    return record_claims(record_sets, members)


def _listed_on_pages(examples: Query, sources: Sources) -> list[Entity]:
    """The table that `expand` reads straight from the pages, if they hold one."""
    if len(examples.seeds) < 2:
        return []
    answer = answer_from_layout(replace(examples, all_columns=True), sources, default_system())
    return answer.entities if answer else []


def _listed_claims(rows: Sequence[Seed], listed: Sequence[Entity]) -> tuple[list[Claim], set[int]]:
    """What the pages' table says of the rows, and which rows it has. Namesakes that no cell tells apart are rivals."""
    things = [
        Seed(one.name, {name: tuple(v.text for v in one.cell(name)) for name in one.attributes}, one.aliases)
        for one in listed
    ]
    matches = dict(match_rows(rows, things))
    claims = [
        Claim(row, column, value.text, min(value.score, 0.999), Witness(n, n), evidence, value.value)
        for row, found in matches.items()
        for n in found
        for column in rows[row].attributes
        for value in listed[n].cell(column)
        for evidence in value.evidence[:1]
    ]
    return claims, set(matches)
