"""Input for Wikidata's batch tools: QuickStatements V1 and Mix'n'match."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from suchas.errors import SuchasError
from suchas.export.controls import encode, one_line
from suchas.export.options import ExportOptions
from suchas.export.plain import delimited
from suchas.export.rows import cell_text, citable, identifiers, is_plain_number, is_web_address, quote_address
from suchas.model import ACCEPTED, Entity, Evidence, ResultTable

_DATE = re.compile(r"([0-9]{4})(?:-(0[1-9]|1[0-2])(?:-(0[1-9]|[12][0-9]|3[01]))?)?")
_ITEM = re.compile(r"Q[1-9][0-9]*")
_UNWRITABLE = re.compile(r"\||/\*|\ufffd")  # V1 has no escapes: "|" parts fields and "/*" starts an edit summary
_DATE_PROPERTIES = frozenset(["P569", "P570", "P571", "P575", "P576", "P577", "P580", "P582", "P585", "P1191", "P1619"])
_LIFE_DATES = {"born": ("P569", "birth_date"), "died": ("P570", "death_date")}
FIRST_GREGORIAN_YEAR = 1583


@dataclass(frozen=True)
class _Target:
    column: str
    property: str
    kind: str  # empty where neither the user nor the values settle it


def quickstatements(result: ResultTable, options: ExportOptions) -> bytes:
    targets = _targets(result, options)
    lines = []
    for entity in result:
        subject = _subject(entity, options)
        if subject == "LAST":
            lines += _creation(entity, options)
        if subject:
            lines += [f"{subject}\t{each}" for each in _statements(entity, targets, options) if each]
    if not lines:
        reasons = left_out(result, options) or ["No entity with a Wikidata item has a value that a source gives."]
        raise SuchasError(" ".join(["There is nothing to write for QuickStatements.", *reasons]))
    return encode("\n".join(lines) + "\n")


def left_out(result: ResultTable, options: ExportOptions) -> list[str]:
    """What `quickstatements` does not write, and why."""
    sentences = []
    written = [entity for entity in result if _subject(entity, options)]
    if len(written) < len(result):
        sentences.append(
            f"Left out {len(result) - len(written):,} of {len(result):,} entities, which are ambiguous, below the "
            'cut-off or without a Wikidata item. --create makes items for those that "suchas category" '
            "has checked against Wikidata and found missing."
        )
    for target in _targets(result, options):
        if count := sum(not each for entity in written for each in _statements(entity, [target], options)):
            advice = (
                f"They are not of the type {target.kind}, or cannot be written."
                if target.kind
                else f"Name their type, as in {target.property}:string (or date, quantity, text). "
                "A property whose values are items needs Q-ids, not names."
            )
            sentences.append(f'Left out {count:,} of the values of "{target.column}". {advice}')
    return sentences


def _targets(result: ResultTable, options: ExportOptions) -> list[_Target]:
    columns = {column.casefold(): column for column in result.columns}
    targets = []
    for given, mapped in options.properties.items():
        if given.casefold() not in columns:
            known = ", ".join(result.columns) or "none"
            raise SuchasError(f'The result has no column "{given}" to map to {mapped}. Its columns are: {known}.')
        column = columns[given.casefold()]
        property, _, kind = mapped.partition(":")
        values = [value.value for entity in result for value in entity.cell(column)]
        targets.append(_Target(column, property, kind or _kind(property, values)))
    return targets


def _kind(property: str, values: Sequence[str]) -> str:
    """Digits alone could be a year, a quantity or an identifier, so they settle nothing."""
    if property in _DATE_PROPERTIES or any(_DATE.fullmatch(value) and len(value) == 10 for value in values):
        return "date"
    return "item" if any(map(_ITEM.fullmatch, values)) else ""


def _subject(entity: Entity, options: ExportOptions) -> str:
    """The entity's item, "LAST" for one to be made, or nothing."""
    wiki = entity.wiki
    if not wiki or wiki.status == "ambiguous" or entity.score < ACCEPTED:
        return ""
    if _ITEM.fullmatch(wiki.item):
        return wiki.item
    is_missing = wiki.status == "missing" and wiki.wikidata_checked and not entity.seed
    return "LAST" if options.create and is_missing and _string(entity.name) else ""


def _creation(entity: Entity, options: ExportOptions) -> list[str]:
    language = options.label_language
    lines = ["CREATE", f"LAST\tL{language}\t{_string(entity.name)}"]
    aliases = [alias for alias in entity.aliases if alias.casefold() != entity.name.casefold()]
    lines += [f"LAST\tA{language}\t{text}" for text in map(_string, aliases) if text]
    if options.instance_of:
        lines.append(f"LAST\tP31\t{options.instance_of}{_reference(entity.evidence)}")
    return lines


def _statements(entity: Entity, targets: Sequence[_Target], options: ExportOptions) -> Iterator[str]:
    """One for each value that a source gives; empty where the value cannot be written."""
    for target in targets:
        for value in entity.cell(target.column):
            if value.evidence:
                literal = _literal(value.value, target.kind, options.label_language)
                yield literal and f"{target.property}\t{literal}{_reference(value.evidence)}"


def _literal(value: str, kind: str, language: str) -> str:
    match kind:
        case "date":
            return _time(value)
        case "quantity" if is_plain_number(value):
            return value
        case "item" if _ITEM.fullmatch(value):
            return value
        case "string":
            return _string(value)
        case "text" if text := _string(value):
            return f"{language}:{text}"
    return ""


def _string(text: str) -> str:
    text = one_line(text)
    return "" if _UNWRITABLE.search(text) else f'"{text}"'


def _time(value: str) -> str:
    """Precision 9, 10 or 11 is a year, a month or a day."""
    if not (date := _DATE.fullmatch(value)):
        return ""
    year, month, day = date.groups()
    if int(year) < FIRST_GREGORIAN_YEAR:  # the source does not say which calendar it uses
        month = day = None
    return f"+{year}-{month or '00'}-{day or '00'}T00:00:00Z/{9 + bool(month) + bool(day)}"


def _reference(evidence: Sequence[Evidence]) -> str:
    if not (item := citable(evidence)):
        return ""
    retrieved = _time(item.retrieved[:10])
    return f'\tS854\t"{quote_address(item.source)}"' + (f"\tS813\t{retrieved}" if retrieved else "")


def mixnmatch(result: ResultTable, options: ExportOptions) -> bytes:
    targets = _targets(result, options)
    life = {name: column for name in _LIFE_DATES if (column := _life_column(name, targets, result.columns))}
    others = [target for target in targets if target.kind in ("item", "string")]
    header = ["id", "name", "desc", "url", "type", "q", "autoq", *life, *[target.property for target in others]]
    rows = [header]
    for entity, identifier in zip(result, identifiers(result), strict=True):
        facts = [f"{column}: {text}" for column in result.columns if (text := cell_text(entity, column))]
        description = "; ".join(filter(None, [result.about, *facts]))
        row = [identifier, entity.name[:127], description[:254], _address(entity), options.instance_of, *_items(entity)]
        row += [text if _DATE.fullmatch(text := cell_text(entity, column)) else "" for column in life.values()]
        row += [_first(entity, target) for target in others]
        rows.append([one_line(cell) for cell in row])
    return delimited(rows, "\t")


def _life_column(name: str, targets: Sequence[_Target], columns: Sequence[str]) -> str | None:
    property, infobox_name = _LIFE_DATES[name]
    mapped = [target.column for target in targets if target.property == property]
    return next(iter(mapped + [column for column in columns if column.lower() in (name, infobox_name)]), None)


def _address(entity: Entity) -> str:
    if is_web_address(entity.link):
        return quote_address(entity.link)
    return quote_address(item.source) if (item := citable(entity.evidence)) else ""


def _items(entity: Entity) -> tuple[str, str]:
    """The confirmed item and the suggested one. Only a member of the category is more than a match of names."""
    wiki = entity.wiki
    if not wiki or wiki.status == "ambiguous":
        return "", ""
    return (wiki.item, "") if wiki.status == "in_category" else ("", wiki.item)


def _first(entity: Entity, target: _Target) -> str:
    values = (value.value for value in entity.cell(target.column))
    return next((value for value in values if target.kind != "item" or _ITEM.fullmatch(value)), "")
