"""Input for Wikidata's batch tools: QuickStatements V1 and Mix'n'match."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from suchas.errors import SuchasError
from suchas.export.controls import encode, one_line
from suchas.export.options import ExportOptions
from suchas.export.plain import delimited
from suchas.export.quantities import quantity_literals
from suchas.export.rows import cell_text, citable, identifiers, is_web_address, quote_address
from suchas.export.spacy import is_safe_alias
from suchas.model import ACCEPTED, Entity, Evidence, ResultTable, Value
from suchas.text.folding import key

_DATE = re.compile(r"([0-9]{4})(?:-(0[1-9]|1[0-2])(?:-(0[1-9]|[12][0-9]|3[01]))?)?")
_ITEM = re.compile(r"Q[1-9][0-9]*")
_UNWRITABLE = re.compile(r"\||/\*|\ufffd")  # V1 has no escapes: "|" parts fields and "/*" starts an edit summary
_QUALIFIER = re.compile(r"(?<=\S) \((?:\d{4} )?[a-z][^()]*\)$")  # "(1940 film)" is no part of a label; "(Reprise)" is
_FORMULA_START = re.compile(r"^[\s=+\-@＝＋－＠]+")
_DATE_PROPERTIES = frozenset(["P569", "P570", "P571", "P575", "P576", "P577", "P580", "P582", "P585", "P1191", "P1619"])
_LIFE_DATES = {"born": ("P569", "birth_date"), "died": ("P570", "death_date")}
FIRST_GREGORIAN_YEAR = 1583
_ADVICE = {
    "": "Name their type, as in {property}:string (or date, quantity, text). "
    "A property whose values are items needs Q-ids, not names.",
    "quantity": "Their amount or their unit is not certain. Name the unit's item, as in {property}:quantity:Q712226.",
}


@dataclass(frozen=True)
class _Target:
    column: str
    property: str
    kind: str  # empty where neither the user nor the values settle it
    quantities: Mapping[str, str]  # each value that is one, as it is written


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
    if count := sum(entity.wiki is not None and entity.wiki.claims is None for entity in result):
        sentences.append(
            f"The claims of {count:,} of the items were not read, so nothing is added to them. Run again, or raise "
            "--max-lookups."
        )
    for target in _targets(result, options):
        held = sum(_is_held(entity, target, value) for entity in written for value in entity.cell(target.column))
        if held:
            sentences.append(f'Left out {held:,} of the values of "{target.column}", as their items have such values.')
        if count := sum(not each for entity in written for each in _statements(entity, [target], options)):
            advice = _ADVICE.get(target.kind, "They are not of the type {kind}, or cannot be written.")
            advice = advice.format(kind=target.kind, property=target.property)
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
        property, kind, unit = [*mapped.split(":"), "", ""][:3]
        values = [value.value for entity in result for value in entity.cell(column)]
        quantities = quantity_literals(values, column, property, unit) if kind == "quantity" else {}
        targets.append(_Target(column, property, kind or _kind(property, values), quantities))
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
        return "" if wiki.claims is None else wiki.item
    is_missing = wiki.status == "missing" and wiki.wikidata_checked and not entity.seed
    return "LAST" if options.create and is_missing and _string(entity.name) else ""


def _language(entity: Entity, options: ExportOptions) -> str:
    wikis = entity.wiki.language.lower() if entity.wiki else ""
    return options.label_language or (wikis if re.fullmatch(r"[a-z-]+", wikis) else "en")


def _creation(entity: Entity, options: ExportOptions) -> list[str]:
    language = _language(entity, options)
    label = _QUALIFIER.sub("", entity.name)
    lines = ["CREATE", f"LAST\tL{language}\t{_string(label)}"]
    aliases = [alias for alias in entity.aliases if key(alias) != key(label) and is_safe_alias(alias, label)]
    lines += [f"LAST\tA{language}\t{text}" for text in map(_string, aliases) if text]
    if options.instance_of:
        lines.append(f"LAST\tP31\t{options.instance_of}{_reference(entity.evidence)}")
    return lines


def _statements(entity: Entity, targets: Sequence[_Target], options: ExportOptions) -> Iterator[str]:
    """One for each value that a source gives; empty where the value cannot be written."""
    for target in targets:
        for value in entity.cell(target.column):
            if value.evidence and not _is_held(entity, target, value):
                literal = _literal(value.value, target, _language(entity, options))
                yield literal and f"{target.property}\t{literal}{_reference(value.evidence)}"


def _is_held(entity: Entity, target: _Target, value: Value) -> bool:
    """Whether the item has this value.

    QuickStatements takes a date at another precision, or an amount in another unit or rounding, for a new value. So
    for these, any that the item has counts.
    """
    held = (entity.wiki.claims or {}).get(target.property, ()) if entity.wiki else ()
    return bool(held) and (target.kind in ("date", "quantity") or key(value.value) in map(key, held))


def _literal(value: str, target: _Target, language: str) -> str:
    match target.kind:
        case "date":
            return _time(value)
        case "quantity":
            return target.quantities.get(value, "")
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
    header = ["id", "name", "desc", "url", "type", "q", *life, *[target.property for target in others]]
    rows = [header]
    for entity, identifier in zip(result, identifiers(result), strict=True):
        facts = [f"{column}: {text}" for column in result.columns if (text := cell_text(entity, column))]
        # Mix'n'match would show an apostrophe that guards a formula, so the sign itself goes.
        description = _FORMULA_START.sub("", one_line("; ".join(filter(None, [result.about, *facts]))))
        row = [
            identifier,
            entity.name[:127],
            description[:254],
            _address(entity),
            options.instance_of,
            _sure_item(entity),
        ]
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


def _sure_item(entity: Entity) -> str:
    """Mix'n'match takes any item as confirmed, and only a member of the category is more than a match of names."""
    return entity.wiki.item if entity.wiki and entity.wiki.status == "in_category" else ""


def _first(entity: Entity, target: _Target) -> str:
    values = (value.value for value in entity.cell(target.column))
    return next((value for value in values if target.kind != "item" or _ITEM.fullmatch(value)), "")
