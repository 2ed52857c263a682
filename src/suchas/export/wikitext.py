"""Wikitext for an editor to check and paste: a table, and an infobox for each missing article."""

from __future__ import annotations

import re
from collections.abc import Sequence

from suchas.errors import SuchasError
from suchas.export.controls import encode, one_line
from suchas.export.options import ExportOptions
from suchas.export.rows import citable, has_wiki, name_heading, quote_address, status_text
from suchas.model import Entity, Evidence, ResultTable

_MARKUP = re.compile(r"[<>\[\]{}|=]|&(?=#?\w+;)|'(?='|$)|(?<=')'|^'|~(?=~)|_(?=_)|!(?=!)|:(?=//)|^[*#:;]")
_NOT_A_TITLE = re.compile(r"[#<>\[\]{}|\ufffd]|%[0-9A-Fa-f]{2}|&\w+;|~~~|(^|/)\.\.?(/|$)|^:")
# Each wiki has interwiki prefixes of its own, and many are words or letters: "M:I-2" links to Meta-Wiki.
_PREFIXED = re.compile(r"[\s_]*[^\s:]+[\s_]*:")


def wikitable(result: ResultTable, options: ExportOptions) -> bytes:
    with_wiki = has_wiki(result)
    references = _References()
    lines = ['{| class="wikitable sortable"']
    if result.about:
        lines.append(f"|+ {_text(result.about)}")
    headings = map(_text, (name_heading(result, "Name"), *result.columns))
    lines.append("! " + " !! ".join([*headings, *["Status"] * with_wiki, "References"]))
    for entity in result:
        cells = [_link(entity), *[_cell(entity, column) for column in result.columns]]
        cells += [status_text(entity)] * with_wiki
        support = [entity.evidence, *[value.evidence for column in result.columns for value in entity.cell(column)]]
        lines += ("|-", "| " + " || ".join([*cells, references.cite(support)]))
    return encode("\n".join([*lines, "|}", *references.closing()]) + "\n")


def infoboxes(result: ResultTable, options: ExportOptions) -> bytes:
    stubs = [_stub(entity, result.columns, options.infobox) for entity in result if _needs_article(entity)]
    if not stubs:
        raise SuchasError("No entity in this result lacks an article, so there is no infobox to write.")
    return encode("\n".join(stubs))


def _needs_article(entity: Entity) -> bool:
    return entity.wiki.status in ("missing", "wikidata_only") if entity.wiki else not entity.seed


def _stub(entity: Entity, columns: Sequence[str], template: str) -> str:
    references = _References()  # each stub goes to a page of its own
    lines = [f"== {_link(entity)} =="]
    if not entity.wiki:
        lines.append("<!-- Not checked against a wiki: the article may exist. -->")
    lines += ("{{" + template, f"| name = {_text(entity.name)}{references.cite([entity.evidence])}")
    for column in columns:
        cited = references.cite([value.evidence for value in entity.cell(column)])
        lines.append(f"| {_text(column)} = {_cell(entity, column)}{cited}".rstrip())
    return "\n".join([*lines, "}}", *references.closing()]) + "\n"


def _text(text: str) -> str:
    """Text that a wiki shows as it is."""
    return _MARKUP.sub(lambda sign: f"&#{ord(sign[0])};", one_line(text))


def _cell(entity: Entity, column: str) -> str:
    return "<br />".join([_text(value.value) for value in entity.cell(column)])


def _link(entity: Entity) -> str:
    """A link to the article, which is red if there is none. An ambiguous name would lead to the wrong one."""
    wiki = entity.wiki
    title = one_line(wiki.article if wiki and wiki.article else entity.name)
    may_leave_the_wiki = _PREFIXED.match(title) and not (wiki and wiki.article)
    if (wiki and wiki.status == "ambiguous") or may_leave_the_wiki or _NOT_A_TITLE.search(title):
        return _text(entity.name)
    # Without the colon, a namespace's name could categorise the page or show an image, and a slash make a subpage.
    target = ":" * (":" in title or title.startswith("/")) + _text(title)
    label = _text(entity.name)
    return f"[[{target}]]" if target == label else f"[[{target}|{label}]]"


class _References:
    """Spells each source out once, and refers to it by name after that."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def cite(self, support: Sequence[Sequence[Evidence]]) -> str:
        """The best source of each claim."""
        chosen = {item.source: item for evidence in support if (item := citable(evidence))}
        return "".join(map(self._reference, chosen.values()))

    def _reference(self, item: Evidence) -> str:
        if item.source in self._numbers:
            return f'<ref name="source-{self._numbers[item.source]}" />'
        number = self._numbers[item.source] = len(self._numbers) + 1
        address = quote_address(item.source)
        retrieved = f" Retrieved {_text(item.retrieved)}." if item.retrieved else ""
        return f'<ref name="source-{number}">[{address} {_text(address.split("/")[2])}].{retrieved}</ref>'

    def closing(self) -> list[str]:
        return ["<references />"] if self._numbers else []
