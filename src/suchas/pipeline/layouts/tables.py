"""Make an answer of a listing or of item pages, and join two answers without losing a row of the first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from suchas.entities.spelling import spell_seed
from suchas.extractors.pages import RecordExtractor
from suchas.model import ACCEPTED, Document, Entity, Evidence, Progress, Record, RecordSet, Seed, Value
from suchas.query.search import Query
from suchas.sources.citing import credit_pages
from suchas.sources.files.locations import is_on_web
from suchas.steps import Answer
from suchas.text.folding import key
from suchas.text.values import same_value

FOUND_BY = "item pages"
_READ_SCORE, _HEARSAY = 0.9, 0.45
_CUT_SHORT = ("...", "…")


@dataclass(frozen=True)
class Listing:
    records: RecordSet
    document: Document  # its pages, joined
    pages: tuple[Document, ...]


@dataclass(frozen=True)
class Request:
    """A question, and how to answer it."""

    query: Query
    reader: RecordExtractor
    progress: Progress
    stand_in: Seed | None = None  # the surest row, where only one seed was found: it takes two to show a layout

    @property
    def seeds(self) -> Sequence[Seed]:
        return (*self.query.seeds, self.stand_in) if self.stand_in else self.query.seeds

    def read(self, document: Document) -> list[RecordSet]:
        """A page's lists, in which the stand-in is a row like any other."""

        def as_member(one: Record) -> Record:
            return replace(one, seed=None, confidence=_READ_SCORE) if one.seed == len(self.query.seeds) else one

        found = self.reader.read(document, self.seeds, self.query.negatives)
        return (
            [replace(some, records=tuple(map(as_member, some.records))) for some in found] if self.stand_in else found
        )

    def table_of(self, listing: Listing) -> Answer:
        # Item pages need none of these, and importing them takes as long as reading a small site.
        from suchas.attributes.routes import record_claims
        from suchas.entities.records import from_records
        from suchas.pipeline.table import tabulate

        found, claims = from_records(listing.records, self.query), partial(record_claims, [listing.records])
        answer = tabulate(found, claims, self.query)
        if len(listing.pages) == 1:
            return answer
        return replace(answer, entities=list(credit_pages(answer.entities, [listing.document])))


def item_table(request: Request, pages: Sequence[RecordSet], seeds: Sequence[int | None], columns: list[str]) -> Answer:
    """A row for each page. `seeds` says which seed's own page each is, where that is known. Copies are one row."""
    query = request.query
    unplaced = {
        key(name): at for at, seed in enumerate(query.seeds) if at not in seeds for name in (seed.name, *seed.aliases)
    }
    rows: dict[object, tuple[Entity, int | None]] = {}
    for page, seed in sorted(zip(pages, seeds, strict=True), key=lambda pair: pair[1] is None):
        entity = item_row(page)
        content = entity.name, *((column, *(v.text for v in cell)) for column, cell in entity.attributes.items())
        if content in rows:
            first, seed = rows[content]
            entity = replace(first, evidence=(*first.evidence, *entity.evidence)[:4])
        elif seed is None:
            seed = unplaced.pop(key(entity.name), None)
        rows[content] = entity, seed
    ordered = sorted(rows.values(), key=lambda row: (row[1] is None, row[1] or 0, -row[0].score))
    entities = [entity if seed is None else as_seed(entity, query.seeds[seed]) for entity, seed in ordered]
    shown = [one for one in entities if not any(key(name) in query.hidden for name in (one.name, *one.aliases))]
    asked = (column for seed in query.seeds for column in seed.attributes)
    found = frozenset(seed for _, seed in ordered if seed is not None)
    return Answer(_cut(shown, query), tuple(dict.fromkeys((*asked, *columns))), found, len(shown) < len(entities))


def item_row(page: RecordSet) -> Entity:
    def cite(quote: str) -> tuple[Evidence, ...]:
        return (Evidence(page.source, quote, page.retrieved),)

    (record,) = page.records
    cells = {
        column: tuple(Value(field.text, field.value, _READ_SCORE, evidence=cite(field.quote)) for field in fields)
        for column, fields in record.fields.items()
    }
    link = page.source if is_on_web(page.source) else ""
    return Entity(record.name, record.confidence, (), False, (FOUND_BY,), cite(record.quote), cells, link)


def as_seed(entity: Entity, seed: Seed) -> Entity:
    """A seed's row keeps its name and values as they were typed, and gains its page's evidence for them."""
    cells = dict(entity.attributes)
    for column, texts in seed.attributes.items():
        if texts:
            read = cells.get(column, ())
            agreeing = [[v for v in read if key(text) in key(v.text) or same_value(text, v.text)] for text in texts]
            cells[column] = tuple(
                Value(text, text, evidence=own[0].evidence if own else ())
                for text, own in zip(texts, agreeing, strict=True)
            )
    name, *aliases = spell_seed(seed.name, [entity.name])
    return replace(entity, name=name, aliases=tuple(aliases), score=1.0, seed=True, attributes=cells)


def _cut(entities: list[Entity], query: Query) -> list[Entity]:
    accepted = sum(entity.score >= ACCEPTED for entity in entities)
    return entities[: accepted + query.below if query.top is None else query.top]


def merged(table: Answer, other: Answer, query: Query) -> Answer:
    """Every row of `table` under its own name, with the cells, evidence and rows that other sources add."""
    own_sources = {evidence.source for entity in table.entities for evidence in entity.evidence}
    pairs = dict(_pairs(table.entities, other.entities))
    entities = [
        joined(entity, other.entities[pairs[row]], own_sources) if row in pairs else entity
        for row, entity in enumerate(table.entities)
    ]
    paired, names = set(pairs.values()), {key(entity.name) for entity in table.entities}
    for row, entity in enumerate(other.entities):
        is_new = entity.score < ACCEPTED or any(evidence.source not in own_sources for evidence in entity.evidence)
        is_namesake = key(entity.name) in names and FOUND_BY not in entity.found_by
        if row not in paired and not is_namesake and (is_new or entity.seed):
            entities.append(entity)
    entities.sort(key=lambda entity: (not entity.seed, -entity.score))
    columns = tuple(dict.fromkeys((*table.columns, *other.columns)))
    return Answer(_cut(entities, query), columns, table.seeds_found | other.seeds_found, table.hidden or other.hidden)


def with_columns_of(table: Answer, other: Answer, query: Query) -> Answer:
    """`table` with only the columns that were asked for, or that `other` shows too."""
    wanted = {*map(key, other.columns), *(key(column) for seed in query.seeds for column in seed.attributes)}
    columns = tuple(column for column in table.columns if query.all_columns or key(column) in wanted)
    entities = [
        replace(entity, attributes={column: cell for column, cell in entity.attributes.items() if column in columns})
        for entity in table.entities
    ]
    return replace(table, entities=entities, columns=columns)


def without_hearsay(ranked: Answer, listings: Sequence[Listing]) -> Answer:
    """Beside a table, one passing mention does not make a member. Such a row falls just under the cut-off."""
    listed = {key(record.name) for listing in listings for record in listing.records.records}

    def judged(entity: Entity) -> Entity:
        is_borne_out = len({evidence.source for evidence in entity.evidence}) > 1
        if entity.seed or is_borne_out or key(entity.name) in listed:
            return entity
        return replace(entity, score=min(entity.score, _HEARSAY))

    return replace(ranked, entities=list(map(judged, ranked.entities)))


def _pairs(rows: Sequence[Entity], others: Sequence[Entity]) -> Iterator[tuple[int, int]]:
    """The rows that are one thing: by their link, by their very name, or else by a spelling that only one row has."""
    free, taken = dict(enumerate(rows)), set()
    for spellings in (_links, lambda one: {one.name}, lambda one: {key(name) for name in (one.name, *one.aliases)}):
        counts = Counter(spelling for row in free.values() for spelling in spellings(row))
        known: dict[str, int] = {}
        for at, other in enumerate(others):
            known |= {} if at in taken else {spelling: at for spelling in spellings(other) if spelling not in known}
        for row, entity in list(free.items()):
            matches = (known[one] for one in sorted(spellings(entity)) if counts[one] == 1 and one in known)
            if (match := next((at for at in matches if at not in taken), None)) is not None:
                taken.add(match)
                del free[row]
                yield row, match


def _links(entity: Entity) -> set[str]:
    """The address of a row's own page. A saved page is known by its file's name alone."""
    address = entity.evidence[0].source if FOUND_BY in entity.found_by else entity.link
    return {address if is_on_web(address) else address.replace("\\", "/").rpartition("/")[2]} - {""}


def joined(row: Entity, other: Entity, own_sources: Collection[str]) -> Entity:
    """`row`, with the cells that `other` has from another source. A name that a listing cut short is made whole."""
    cells = dict(row.attributes)
    for column in other.attributes:
        cited = (evidence.source for value in other.cell(column) for evidence in value.evidence)
        if not row.cell(column) or any(source not in own_sources for source in cited):
            cells[column] = other.attributes[column]
    is_cut = row.name.endswith(_CUT_SHORT) and key(other.name).startswith(key(row.name)) and not row.seed
    name = other.name if is_cut else row.name
    spellings = (
        one for one in (*row.aliases, other.name, *other.aliases) if key(one) != key(name) or one in row.aliases
    )
    elsewhere = [evidence for evidence in other.evidence if evidence.source not in own_sources]
    return replace(
        row,
        name=name,
        aliases=tuple(dict.fromkeys(spellings)),
        score=max(row.score, other.score),
        seed=row.seed or other.seed,
        found_by=tuple(dict.fromkeys((*other.found_by, *row.found_by))),
        evidence=(*elsewhere, *row.evidence) if is_cut else (*row.evidence, *elsewhere),
        attributes=cells,
        link=row.link or other.link,
    )
