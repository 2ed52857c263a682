"""The two shapes of table that the formats share: a row for each entity, and a row for each piece of evidence."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from suchas.model import Entity, Evidence, Value
from suchas.text.folding import words
from suchas.userfiles.layout import OWN_COLUMNS, OWN_PREFIX, SEPARATOR, WIKI_COLUMNS

if TYPE_CHECKING:
    from suchas.result import Result

Cell = str | float | bool

STATUS_WORDS = {
    "in_category": "in category",
    "lacks_category": "lacks category",
    "wikidata_only": "Wikidata only",
    "missing": "missing",
    "ambiguous": "ambiguous",
}
NO_EVIDENCE = (Evidence("", ""),)

_WEB_ADDRESS = re.compile(r"https?://[^\s/]", re.IGNORECASE)
_UNSAFE_IN_ADDRESS = re.compile(r"""[\s<>\[\]{}|"\\`]|''+|~~+|(?<=/)\*""")


def is_web_address(source: str) -> bool:
    return bool(_WEB_ADDRESS.match(source))


def cell_text(entity: Entity, column: str) -> str:
    return SEPARATOR.join([value.value for value in entity.cell(column)])


def status_text(entity: Entity) -> str:
    return STATUS_WORDS[entity.wiki.status] if entity.wiki else ""


def has_wiki(result: Result) -> bool:
    return any(entity.wiki for entity in result)


def wide_header(result: Result) -> list[str]:
    """The name, the attributes in their order, then our own columns, renamed where an attribute has their name."""
    taken = {column.lower() for column in result.columns}
    own = ["name", *(WIKI_COLUMNS if has_wiki(result) else ()), *OWN_COLUMNS]
    name, *rest = [OWN_PREFIX + column if column in taken else column for column in own]
    return [name, *result.columns, *rest]


def wide_rows(result: Result) -> Iterator[list[Cell]]:
    with_wiki = has_wiki(result)
    for entity in result:
        row: list[Cell] = [entity.name, *[cell_text(entity, column) for column in result.columns]]
        if with_wiki:
            row += (entity.wiki.status, entity.wiki.article, entity.wiki.item) if entity.wiki else ("", "", "")
        source = entity.evidence[0].source if entity.evidence else ""
        row += (round(float(entity.score), 4), bool(entity.seed), SEPARATOR.join(entity.aliases), entity.link, source)
        yield row


def claims(entity: Entity, columns: Sequence[str]) -> Iterator[tuple[str, Value]]:
    """The entity's name, as the attribute "name", and then each value, rivals included."""
    yield "name", Value(entity.name, entity.name, evidence=entity.evidence)
    for column in columns:
        for value in entity.attributes.get(column, ()):
            yield column, value


def web_evidence(evidence: Sequence[Evidence]) -> Evidence | None:
    """The best evidence that someone else could look up. A path on this machine is no reference."""
    return next((item for item in evidence if is_web_address(item.source)), None)


def quote_address(address: str) -> str:
    """A web address without the characters that would end it in Markdown, wikitext or QuickStatements."""
    return _UNSAFE_IN_ADDRESS.sub(lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), address)


def identifiers(result: Result) -> list[str]:
    """A distinct id for each entity, made from its name so that it is the same in the next run."""
    uses: Counter[str] = Counter()
    found = []
    for entity in result:
        slug = "-".join(words(entity.name)) or entity.name.encode(errors="replace").hex()
        uses[slug] += 1
        found.append(slug if uses[slug] == 1 else f"{slug}_{uses[slug]}")
    return found
