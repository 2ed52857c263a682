"""The conventions that the exports write and the readers undo, so that an export reads back as an input."""

from __future__ import annotations

import re

from suchas.errors import SuchasError

SCHEMA = 1
SEPARATOR = "; "  # between the values of one cell
OWN_PREFIX = "suchas_"  # on one of our columns whose name an attribute has taken
WIKI_COLUMNS = ("wiki_status", "wiki_article", "wikidata")
OWN_COLUMNS = ("score", "seed", "aliases", "link", "source")  # these end every wide table
LONG_COLUMNS = ("entity", "attribute", "value", "source", "quote", "retrieved")

_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_PLAIN_NUMBER = re.compile(r"[+-]?[0-9]+(?:[.,][0-9]+)*")


def guard(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell


def unguard(cell: str) -> str:
    """Undo `guard`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def check_schema(version: object, subject: str) -> None:
    """Refuse a JSON result of another version. `subject` starts the message."""
    if str(version) != str(SCHEMA):
        raise SuchasError(
            f"{subject} has schema {version}, and this suchas reads schema {SCHEMA}. Upgrade suchas to read it."
        )
