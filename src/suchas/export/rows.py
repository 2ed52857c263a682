"""The two shapes of table that the formats share: a row for each entity, and a row for each piece of evidence."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from suchas.model import ACCEPTED, Entity, Evidence, ResultTable, Sheet, Value
from suchas.text.folding import words
from suchas.userfiles.layout import OWN_COLUMNS, OWN_PREFIX, SEPARATOR, WIKI_COLUMNS

Cell = str | float | bool

STATUS_WORDS = {
    "in_category": "in category",
    "lacks_category": "lacks category",
    "wikidata_only": "Wikidata only",
    "missing": "missing",
    "ambiguous": "ambiguous",
    "unchecked": "unchecked",
}
NO_EVIDENCE = (Evidence("", ""),)

_WEB_ADDRESS = re.compile(r"https?://[^\s/]", re.IGNORECASE)
_WIKIPEDIA = re.compile(r"https?://([^/]*\.)?wikipedia\.org(/|$)", re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"(?![+-]?[1-9][0-9]{0,2}\.[0-9]{3}$)(0|-?([1-9][0-9]*|0(?=\.))(\.[0-9]*[1-9])?)")
_UNSAFE_IN_ADDRESS = re.compile(r"""[\s<>\[\]{}|"\\`]|''+|~~+|(?<=/)\*""")


def is_web_address(source: str) -> bool:
    return bool(_WEB_ADDRESS.match(source))


def is_plain_number(text: str) -> bool:
    """Whether `text` survives as a number: not "01234", "1.50", or "1.234", which may be over a thousand."""
    return len(text) <= 15 and bool(_PLAIN_NUMBER.fullmatch(text))


def tally(result: ResultTable) -> tuple[int, int, int]:
    """How many entities are seeds or a category's members, how many others are in the set, and how many below it."""
    new = [entity for entity in result if not (entity.seed or (entity.wiki and entity.wiki.status == "in_category"))]
    found = sum(entity.score >= ACCEPTED for entity in new)
    return len(result) - len(new), found, len(new) - found


def unexplained_seeds(result: ResultTable) -> list[str]:
    """The seeds that were not found, and of which no note says so."""
    notes = "\n".join(result.report.notes)
    return [name for name in result.report.seeds_not_found if f'"{name}"' not in notes]


def score_text(entity: Entity) -> str:
    """Two decimals, never rounded up to the cut-off."""
    if entity.seed:
        return "seed"
    return f"{entity.score if entity.score >= ACCEPTED else min(entity.score, ACCEPTED - 0.01):.2f}"


def cell_text(entity: Entity, column: str) -> str:
    return SEPARATOR.join([value.value for value in entity.cell(column)])


def status_text(entity: Entity) -> str:
    return STATUS_WORDS[entity.wiki.status] if entity.wiki else ""


def has_wiki(result: ResultTable) -> bool:
    """Whether the result was checked against a wiki, and so has status columns."""
    return any(entity.wiki for entity in result)


def name_heading(result: ResultTable, default: str = "name") -> str:
    """What stands over the names: for a filled sheet, the user's own heading."""
    return result.sheet.names if result.sheet and result.sheet.names else default


def wide_header(result: ResultTable) -> list[str]:
    """The name, the attributes in their order, then our own columns, renamed where an attribute has their name.

    A filled sheet has only the user's headings, in their order.
    """
    if sheet := result.sheet:
        kept = {sheet.names, sheet.aliases, *result.columns}
        return [heading for heading in dict.fromkeys((*sheet.header, *result.columns)) if heading in kept]
    taken = {column.lower() for column in result.columns}
    own = ["name", *(WIKI_COLUMNS if has_wiki(result) else ()), *OWN_COLUMNS]
    name, *rest = [OWN_PREFIX + column if column in taken else column for column in own]
    return [name, *result.columns, *rest]


def wide_rows(result: ResultTable) -> Iterator[list[Cell]]:
    """A row for each entity, under `wide_header`."""
    if result.sheet:
        yield from map(list, sheet_rows(result, result.sheet))
        return
    with_wiki = has_wiki(result)
    for entity in result:
        row: list[Cell] = [entity.name, *[cell_text(entity, column) for column in result.columns]]
        if with_wiki:
            row += (entity.wiki.status, entity.wiki.article, entity.wiki.item) if entity.wiki else ("", "", "")
        source = entity.evidence[0].source if entity.evidence else ""
        row += (round(float(entity.score), 4), bool(entity.seed), SEPARATOR.join(entity.aliases), entity.link, source)
        yield row


def sheet_rows(result: ResultTable, sheet: Sheet) -> Iterator[list[str]]:
    """The rows of a filled sheet, under `wide_header`."""
    header = wide_header(result)
    for entity in result:
        own = {sheet.names: entity.name, sheet.aliases: SEPARATOR.join(entity.aliases)}
        yield [own[heading] if heading in own else cell_text(entity, heading) for heading in header]


def claims(entity: Entity, columns: Sequence[str]) -> Iterator[tuple[str, Value]]:
    """The entity's name, as the attribute "name", and then each value, rivals included."""
    yield "name", Value(entity.name, entity.name, evidence=entity.evidence)
    for column in columns:
        for value in entity.attributes.get(column, ()):
            yield column, value


def cited_sources(result: ResultTable) -> Iterator[str]:
    """Each file or address that the evidence names, once, with and without the place after "#"."""
    values = (value for entity in result for _, value in claims(entity, list(entity.attributes)))
    sources = {item.source for value in values for item in value.evidence}
    yield from sources | {source.rpartition("#")[0] for source in sources if "#" in source}


def citable(evidence: Sequence[Evidence]) -> Evidence | None:
    """The best evidence that a wiki takes as a reference: no path on this machine, and not Wikipedia itself."""
    for item in evidence:
        if is_web_address(item.source) and not _WIKIPEDIA.match(item.source):
            return item
    return None


def quote_address(address: str) -> str:
    """A web address without the characters that would end it in Markdown, wikitext or QuickStatements."""
    return _UNSAFE_IN_ADDRESS.sub(lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), address)


def identifiers(result: ResultTable) -> list[str]:
    """A distinct id for each entity, made from its name so that it is the same in the next run."""
    uses: Counter[str] = Counter()
    found = []
    for entity in result:
        slug = "-".join(words(entity.name)) or entity.name.encode(errors="replace").hex()
        uses[slug] += 1
        found.append(slug if uses[slug] == 1 else f"{slug}_{uses[slug]}")
    return found
