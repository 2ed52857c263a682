"""Learn a site's template from the seeds' own pages, and read any page of the site with it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from statistics import mean

from selectolax.lexbor import LexborNode

from suchas.errors import LimitError
from suchas.extractors.records.output.quotes import as_fields
from suchas.extractors.records.prices import PRICE, are_prices, price_to_pay
from suchas.extractors.sites.discovery import Found, Sample, find_fields
from suchas.extractors.sites.fitting import Example
from suchas.extractors.sites.learning import SURE, Route, learn_routes, spare_route
from suchas.extractors.sites.page import ItemPage, squeeze
from suchas.extractors.sites.reading import ColumnReader, Vote
from suchas.extractors.sites.spots import SeedPage
from suchas.extractors.sites.template import Template, are_articles, surroundings
from suchas.extractors.sites.topic import Topic, learn_topics
from suchas.markup.page import one_line
from suchas.model import Document, Field, Record, RecordSet, Seed
from suchas.text.cells import ColumnSplitter
from suchas.text.folding import key

_SURE, _OFF_TOPIC = 0.9, 0.3
_SURE_NAME = 0.46  # the weight of a rule that finds one name on a page, and not the first of a list
_MEMBER = 0.75  # what a page needs of its share of the template's landmarks, plus...
_FIELDS_WORTH = 0.6  # ...this much of its share of the fields
_SAME_LAYOUT = 0.6
_SURE_FIELD, _FEW_FIELDS = 0.6, 0.3
_FIELD_SAMPLE = 10  # pages


@dataclass(frozen=True)
class Ballot:
    """All that the rules say of one page. It is small, so the page need not be kept until the vote."""

    source: str
    retrieved: str
    match: float  # with the template
    names: list[Vote]
    columns: dict[str, list[Vote]]
    on_topic: bool


@dataclass(frozen=True)
class ItemReader:
    name: ColumnReader
    template: Template
    columns: Mapping[str, ColumnReader]
    telling: tuple[str, ...]  # the columns that a page of this kind is expected to fill
    topics: tuple[Topic, ...] = ()
    is_article: bool = False  # the seeds' pages are mostly prose
    labelled: int = 0  # how many labelled fields were found on all the seeds' pages

    def read(self, page: ItemPage) -> Ballot | None:
        if not (names := self.name.votes(page)):
            return None
        columns = {column: reader.votes(page) for column, reader in self.columns.items()}
        match = self.template.match(_name_element(self.name, page))
        on_topic = all(topic.holds(page) for topic in self.topics)
        return Ballot(page.document.source, page.document.retrieved, match, names, columns, on_topic)

    def records(self, ballots: Sequence[Ballot]) -> list[RecordSet | None]:
        """For each page, its one record, or None if it is of another kind."""
        alike = [ballot for ballot in ballots if ballot.match >= _SAME_LAYOUT] or list(ballots)
        sample = alike[:: len(alike) // 200 + 1]
        name = self.name.calibrated([ballot.names for ballot in sample])
        readers = {c: one.calibrated([ballot.columns[c] for ballot in sample]) for c, one in self.columns.items()}
        judged: list[tuple[RecordSet, float] | None] = []
        for ballot in ballots:
            cells = {column: reader.decide(ballot.columns[column]) for column, reader in readers.items()}
            support = [cells[column][1] for column in self.telling] or [0.1]
            filled = mean(support)
            # Where the markup names the item's name, one sure field is enough to confirm it.
            is_named = any(vote.rule.locator.names_a_role for vote in ballot.names) and max(support) > _SURE_FIELD
            names, _ = name.decide(ballot.names)
            if names and (ballot.match + _FIELDS_WORTH * filled >= _MEMBER or is_named):
                fields = {column: cell for column, (cell, _) in cells.items() if cell}
                record = Record(names[0].text, names[0].quote, _SURE if ballot.on_topic else _OFF_TOPIC, fields)
                judged.append((RecordSet(ballot.source, (record,), retrieved=ballot.retrieved), filled))
            else:
                judged.append(None)
        # A wiki lays all its articles out alike. There, only the fields tell one kind of page from another.
        fills = [one[1] for one in judged if one]
        least = _FEW_FIELDS if self.telling and (self.is_article or 2 * fills.count(0) > len(fills)) else 0
        return [one[0] if one and one[1] >= least else None for one in judged]


def learn_site(
    seeds: Sequence[Seed],
    own: Mapping[int, SeedPage],
    others: Iterable[Document] = (),
    about: str = "",
    all_columns: bool = False,
    is_linked: bool = False,
) -> ItemReader | None:
    """A reader for the template of the seeds' own pages, unless they share none.

    `others` may show fields that the seeds' pages lack. Pages that are `is_linked` from a listing give only the seeds'
    columns.
    """
    if len(own) < 2 or not (routes := _name_routes(seeds, own)):
        return None
    name = ColumnReader(tuple(tuple(replace(rule, unit="whole") for rule in route) for route in routes))
    pages = [page.page for page in own.values()]
    template = Template.around([_name_element(name, page) for page in pages])
    asked = list(dict.fromkeys(column for seed in seeds[:1000] for column in seed.attributes))
    columns: dict[str, ColumnReader] = {}
    for column in asked:
        examples = [Example(page, given) for seed, page in own.items() if (given := seeds[seed].attributes.get(column))]
        if examples and (routes := learn_routes(examples, column)):
            spare = spare_route(examples, column, routes[0][0])
            shown = tuple(values for _, values in examples)
            columns[column] = ColumnReader(tuple(filter(None, (*routes, spare))), shown, bool(spare))
    # A name that only its place gives may be the first of a list. Fields that each page has once show that it is not.
    sure = sum(reader.routes[0][0].weight >= SURE for reader in columns.values())
    if name.routes[0][0].weight < _SURE_NAME and (not sure or 2 * sure < len(columns)):
        return None
    telling, labelled = tuple(columns), 0
    if all_columns or not columns or len(columns) < len(asked):
        fields = _fields(name, template, pages, others)
        labelled = sum(found.is_labelled and found.in_seeds for found in fields.values())
        wanted = {key(column): column for column in asked}
        offered = all_columns or not (columns or is_linked)
        for label, found in fields.items():
            if (offered and (all_columns or found.is_common)) or key(label) in wanted:
                columns.setdefault(wanted.get(key(label), label), ColumnReader(((found.rule,),)))
        shared = [
            wanted.get(key(label), label) for label, found in fields.items() if found.in_seeds and found.is_common
        ]
        telling = telling or tuple(shared)
    topics = learn_topics(about, list(own.values()))
    return ItemReader(name, template, columns, telling, topics, are_articles(pages), labelled)


def _name_routes(seeds: Sequence[Seed], own: Mapping[int, SeedPage]) -> list[Route]:
    """Seeds that give values may shorten their names. Each item is then called what its main heading says."""
    typed = [seeds[seed].name for seed in own]
    has_values = all(any(seeds[seed].attributes.values()) for seed in own)
    headings = [_heading_with(page.page, name) for page, name in zip(own.values(), typed, strict=True)]
    weak: list[Route] = []
    for names in (typed, headings) if has_values and all(headings) and headings != typed else (typed,):
        routes = learn_routes([Example(page, [name]) for page, name in zip(own.values(), names, strict=True)], "")
        if routes and routes[0][0].weight >= _SURE_NAME:
            return routes
        weak = weak or routes
    return weak


def _heading_with(page: ItemPage, name: str) -> str:
    texts = (one_line(page.read(node).text) for node in page.select("h1"))
    return next((text for text in texts if squeeze(name) in squeeze(text)), "")


def _fields(
    name: ColumnReader, template: Template, own: list[ItemPage], others: Iterable[Document]
) -> dict[str, Found]:
    samples: list[Sample] = []
    sources = {page.document.source for page in own}
    for page in (*own, *islice(_opened(one for one in others if one.source not in sources), 3 * _FIELD_SAMPLE)):
        element, (cell, _) = _name_element(name, page), name.decide(name.votes(page))
        if page in own or (cell and len(samples) < _FIELD_SAMPLE and template.match(element) >= _SAME_LAYOUT):
            samples.append(Sample(page, cell[0].text if cell else "", surroundings(element, template.reach)))
    return find_fields(samples, len(own))


def _opened(documents: Iterable[Document]) -> Iterable[ItemPage]:
    for document in documents:
        try:
            yield ItemPage(document)
        except LimitError:  # it is reported when it is read
            continue


def _name_element(name: ColumnReader, page: ItemPage) -> LexborNode:
    """Where the name is shown. A heading comes before a breadcrumb, which stands among the site's furniture."""
    first = None
    for found in (rule.passages(page) for route in name.routes for rule in route[:2]):
        if found and (node := found[0].node) is not None:
            if node.tag == "h1" or (node.parent is not None and node.parent.tag == "h1"):
                return node
            first = first or node
    element = first or page.tree.css_first("h1") or page.tree.body or page.tree.root
    assert element is not None
    return element


def _price_in(text: str) -> list[str]:
    """An item's price, without an old one or the words beside it."""
    prices = PRICE.findall(text)
    return prices if len(prices) == 1 else [text[slice(*price_to_pay(text, (0, len(text))))]]


def finished(record_sets: Sequence[RecordSet], seeds: Sequence[Seed]) -> list[RecordSet]:
    """The same records with each cell cut into its values, and normal forms. Both depend on the whole column."""
    records = [one.records[0] for one in record_sets]
    cells: list[dict[str, tuple[Field, ...]]] = [{} for _ in records]
    for column in dict.fromkeys(column for record in records for column in record.fields):
        held = [(at, fields) for at, record in enumerate(records) if (fields := record.fields.get(column))]
        examples = [values for seed in seeds[:1000] if (values := seed.attributes.get(column))]
        splitter = ColumnSplitter((field.text for _, fields in held[:60] for field in fields), examples, column)
        split = _price_in if are_prices(examples) else splitter.split
        parts = [{text: one.quote for one in fields for text in split(one.text) if squeeze(text)} for _, fields in held]
        for (at, _), own in zip(held, as_fields(parts), strict=True):
            cells[at][column] = own
    pairs = zip(record_sets, records, cells, strict=True)
    return [replace(one, records=(replace(record, fields=own),)) for one, record, own in pairs]
