"""The record extractor, step by step (Bing et al. 2013, sections 3 to 5)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import islice

from suchas.extractors.records.assembly import assemble
from suchas.extractors.records.config import DEFAULT, RecordConfig
from suchas.extractors.records.crf import NAME
from suchas.extractors.records.derived import derive_labels
from suchas.extractors.records.discovery import discover_columns, numbered_columns
from suchas.extractors.records.doubts import doubted_records
from suchas.extractors.records.fields import column_fields
from suchas.extractors.records.finding import Finder, Hit
from suchas.extractors.records.grid import segment_table
from suchas.extractors.records.labelling import label_records
from suchas.extractors.records.outline import Outline
from suchas.extractors.records.outside import Given, heading_column, match_columns
from suchas.extractors.records.placement import find_names, place_seeds
from suchas.extractors.records.region import Column, Region, Stretch
from suchas.extractors.records.segmentation import segment
from suchas.extractors.records.subtrees import segment_subtrees
from suchas.markup.page import read_page, read_plain
from suchas.model import Document, RecordSet, Seed
from suchas.text.folding import key

_MOST_PLACEMENTS = 6
_LONG_LIST = 80
_CLOSE = 2.0  # a placement this near the best in score may still segment better


def extract_records(document: Document, seeds: Sequence[Seed], config: RecordConfig = DEFAULT) -> list[RecordSet]:
    """The list that holds the seeds, if the document has one."""
    if document.format == "queries" or len(seeds) < 2:
        return []
    page = read_page(document.content) if document.format == "html" else read_plain(document.content)
    finder = Finder(page)
    found = find_names(finder, seeds)
    if len(found) < 2:
        return []
    outline = Outline(page)
    if config.segmentation == "subtrees":
        region = segment_subtrees(outline, found)
    else:
        region = _best_region(outline, finder, seeds, found)
    return [_read_region(outline, finder, document, region, seeds, config)] if region else []


def _best_region(outline: Outline, finder: Finder, seeds: Sequence[Seed], found: dict[int, list[Hit]]) -> Region | None:
    best, best_score, first_score = None, -math.inf, -math.inf
    for placement in islice(place_seeds(outline, finder, seeds, found), _MOST_PLACEMENTS):
        if placement.score < first_score - _CLOSE:
            break
        region = segment_table(outline, placement.mentions) or segment(outline, placement.mentions)
        if region and len(region.items) > 2:
            first_score = max(first_score, placement.score)
            score = placement.score + _merit(outline, region)
            if score > best_score:
                best, best_score = region, score
    return best


def _merit(outline: Outline, region: Region) -> float:
    """A good list is long, its records hold the seeds' values, and its names differ and come early in their rows."""
    items = region.items
    inside = [
        any(line in outline.lines_in(*items[at][:2]) for line in lines)
        for at, seed in region.seeds.items()
        for lines in seed.value_sides
    ]
    merit = 0.45 * math.log(min(len(items), _LONG_LIST)) + 3 * sum(inside) / max(len(inside), 1)
    if region.columns:
        names = [outline.text[item.head_start : item.head_end] for item in items[:_LONG_LIST]]
        column = len(outline.lines_in(items[0].start, items[0].head_start))
        merit += len(set(names)) / len(names) - 0.2 - 0.25 * min(column, 4)
    return merit


def _read_region(
    outline: Outline, finder: Finder, document: Document, region: Region, seeds: Sequence[Seed], config: RecordConfig
) -> RecordSet:
    attributes = dict.fromkeys(attribute for seed in seeds[:1_000] for attribute in seed.attributes)
    given: dict[str, Given] = {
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
    names = _label(outline, region, derived, columns, config)
    doubted = doubted_records(outline, region, columns.values()) if config.segmentation == "anchored" else set()
    if config.new_attributes:
        columns |= _new_columns(outline, region, names, columns, list(attributes))
    order = [*(name for name in attributes if name in columns), *(name for name in columns if name not in attributes)]
    fields = {
        name: column_fields(outline.text, region.items, columns[name], list(given.get(name, {}).values()))
        for name in order
    }
    return assemble(outline, document, region, names, fields, doubted)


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
            bool(region.columns) or not outline.edges[item.head_start + 1 : item.head_end].any()
            for item in region.items
        ]
    if all(plain) and not derived:
        return heads
    labels = label_records(outline, region, list(derived.values()), config)
    for label, attribute in enumerate(derived, NAME + 1):
        columns[attribute] = Column(attribute, [tuple(own.get(label, ())) for own in labels])
    return [head if whole else own.get(NAME, [None])[0] for head, whole, own in zip(heads, plain, labels, strict=True)]


def _new_columns(
    outline: Outline, region: Region, names: list[Stretch | None], columns: dict[str, Column], attributes: list[str]
) -> dict[str, Column]:
    """The columns and labelled fields that the seeds did not show, under the page's words or a seed's empty column."""
    if region.columns:
        used = [id(column) for column in columns.values()]
        found = [
            Column(column.header or f"column {at}", column.cells)
            for at, column in enumerate(region.columns, 2)
            if id(column) not in used
        ]
    else:
        taken = [
            [*([name] if name else []), *(cell for column in columns.values() for cell in column.cells[at])]
            for at, name in enumerate(names)
        ]
        found = discover_columns(outline, region, taken)
        if not found and not columns:
            found = numbered_columns(outline, region, taken)
    wanted = {key(attribute) or attribute: attribute for attribute in attributes}
    new: dict[str, Column] = {}
    for column in found:
        title = wanted.get(key(column.header) or column.header, column.header)
        if title not in columns:
            numbered = (f"{title} {number}" for number in range(2, len(found) + 3))
            new[next(name for name in (title, *numbered) if name not in new and key(name) != "name")] = column
    return new
