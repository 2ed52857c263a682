"""The record extractor, step by step (Bing et al. 2013, sections 3 to 5)."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from suchas.extractors.records.config import RecordConfig
from suchas.extractors.records.embedded import with_embedded
from suchas.extractors.records.finding import Finder
from suchas.extractors.records.labels.crf import NAME
from suchas.extractors.records.labels.derived import derive_labels, other_fields
from suchas.extractors.records.labels.honorifics import untitled, with_seeds_titled
from suchas.extractors.records.labels.labelling import label_records
from suchas.extractors.records.labels.phrases import widened
from suchas.extractors.records.labels.repeats import with_repeated_lines
from suchas.extractors.records.outline import Outline
from suchas.extractors.records.output.adverts import adverts
from suchas.extractors.records.output.assembly import assemble
from suchas.extractors.records.output.discovery import new_columns
from suchas.extractors.records.output.fields import column_fields
from suchas.extractors.records.output.header_row import name_columns_from_first_row
from suchas.extractors.records.output.links import base_address
from suchas.extractors.records.output.markup_values import markup_fields
from suchas.extractors.records.output.non_members import non_members
from suchas.extractors.records.output.whole_columns import SeedValues, heading_column, match_columns
from suchas.extractors.records.prices import read_with_whole_prices
from suchas.extractors.records.region import Column, Region, Stretch
from suchas.extractors.records.regions.choice import ranked_regions
from suchas.extractors.records.regions.placement import find_names
from suchas.extractors.records.regions.subtrees import segment_subtrees
from suchas.markup.page import Page, read_plain
from suchas.model import Document, RecordSet, Seed
from suchas.text.folding import key


def read_document(
    document: Document, seeds: Sequence[Seed], config: RecordConfig, negatives: Collection[str]
) -> list[RecordSet]:
    if document.format == "text":
        return _read_lists(read_plain(document.content), document, seeds, config, negatives)
    values = (own[0] for seed in seeds[:2] for own in seed.attributes.values() if own and config.embedded_data)
    shown = _read_lists(read_with_whole_prices(document.content, values), document, seeds, config, negatives)
    if not config.embedded_data:
        return shown
    return with_embedded(shown, document, seeds, lambda page: _read_lists(page, document, seeds, config, ()))


def _read_lists(
    page: Page, document: Document, seeds: Sequence[Seed], config: RecordConfig, negatives: Collection[str]
) -> list[RecordSet]:
    finder = Finder(page)
    found = find_names(finder, seeds)
    if len(found) < 2:
        return []
    outline = Outline(page)
    regions: Iterable[Region | None]
    if config.segmentation == "subtrees":
        regions = [segment_subtrees(outline, found)]
    else:
        regions = ranked_regions(outline, finder, seeds, found)
    unwanted, record_sets = set(map(key, negatives)), []
    for region in filter(None, regions):
        record_sets.append(_read_region(outline, finder, document, region, seeds, config))
        if not unwanted or unwanted.isdisjoint(key(record.name) for record in record_sets[-1].records):
            break
    return record_sets


def _read_region(
    outline: Outline, finder: Finder, document: Document, region: Region, seeds: Sequence[Seed], config: RecordConfig
) -> RecordSet:
    attributes = dict.fromkeys(attribute for seed in seeds[:1_000] for attribute in seed.attributes)
    given: dict[str, SeedValues] = {
        attribute: {
            at: values for at, own in region.seeds.items() if (values := seeds[own.seed].attributes.get(attribute))
        }
        for attribute in attributes
    }
    columns = match_columns(outline, finder, region, given)
    derived = derive_labels(outline, finder, region, seeds, [name for name in given if name not in columns])
    if config.segmentation == "anchored":
        for attribute, shown in given.items():
            unfound = attribute not in columns and len(derived.get(attribute, ())) < len(shown)
            if unfound and (column := heading_column(outline, finder, region, shown)):
                columns[attribute] = column
                derived.pop(attribute, None)
    if config.features == "rich":
        titled = with_seeds_titled(outline, region, (value for own in derived.values() for value in own.values()))
        names = untitled(outline, region, titled, _label(outline, titled, derived, columns, config))
        for attribute, own in derived.items():
            taken = _taken(names, [column for name, column in columns.items() if name != attribute])
            columns[attribute] = with_repeated_lines(
                outline, region, widened(outline, columns[attribute], own, taken), own, taken
            )
    else:
        names = _label(outline, region, derived, columns, config)
    strays = (
        non_members(outline, region, columns.values()) | adverts(outline, region, columns.values())
        if config.segmentation == "anchored"
        else set()
    )
    if config.new_attributes:
        columns |= new_columns(outline, region, names, columns, list(attributes))
        if named := name_columns_from_first_row(outline, region, columns):
            columns, names = named, [None, *names[1:]]
    order = [*(name for name in attributes if name in columns), *(name for name in columns if name not in attributes)]
    fields = {name: column_fields(outline, region.items, columns[name], given.get(name, {})) for name in order}
    if config.new_attributes:
        fields |= markup_fields(outline, region, given, fields, base_address(document.source, outline.page.base))
        fields = {name: fields[name] for name in (*attributes, *fields) if name in fields}
    return assemble(outline, document, region, names, fields, strays, seeds)


def _taken(names: list[Stretch | None], columns: list[Column]) -> list[list[Stretch]]:
    return [
        [*([name] if name else []), *(cell for column in columns for cell in column.cells[at])]
        for at, name in enumerate(names)
    ]


def _label(
    outline: Outline,
    region: Region,
    derived: dict[str, dict[int, Stretch]],
    columns: dict[str, Column],
    config: RecordConfig,
) -> list[Stretch | None]:
    """Each record's name. The attributes that the CRF labels are added to `columns`."""
    heads: list[Stretch | None] = [(item.head_start, item.head_end) for item in region.items]
    # Where every seed's name is its whole line, so is any other name that no tag divides.
    plain = [False] * len(heads)
    if config.features == "rich" and all(heads[at] == (own.start, own.end) for at, own in region.seeds.items()):
        plain = [
            bool(region.columns)
            or "\n" in outline.text[item.head_start : item.head_end]
            or not outline.edges[item.head_start + 1 : item.head_end].any()
            for item in region.items
        ]
    if all(plain) and not derived:
        return heads
    labels = label_records(outline, region, list(derived.values()), config)
    for label, (attribute, examples) in enumerate(derived.items(), NAME + 1):
        is_other = other_fields(outline, region, examples)
        cells = [tuple(value for value in own.get(label, ()) if not is_other(value)) for own in labels]
        columns[attribute] = Column(attribute, cells)
    return [head if whole else own.get(NAME, [None])[0] for head, whole, own in zip(heads, plain, labels, strict=True)]
