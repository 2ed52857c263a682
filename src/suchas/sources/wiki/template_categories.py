"""Categories that templates add. They are not in an article's wikitext, so a dump shows them only in the template."""

from __future__ import annotations

import re
from collections.abc import Sequence

from suchas.sources.wiki.titles import tidy

ANY = "\0"  # in a category's name: whatever the template's arguments put there
# For dumps that hold no templates.
WELL_KNOWN = {"Film date": [f"{ANY} films"], "Surname": ["Surnames"], "Given name": ["Given names"]}

_CALL = re.compile(r"\{\{(?<!\{\{\{)\s*+(#invoke:|[Tt]emplate:)?([^][{}|#:<>\n]{1,200})(?=[|}\n])")
_REQUIRE = re.compile(r"""["']Module:([^"'\n]{1,200})["']""")
_NOT_TRANSCLUDED = re.compile(r"<noinclude>.*?(?:</noinclude>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL | re.IGNORECASE)
_INNERMOST = re.compile(r"\{\{\{[^{}]*\}\}\}|\{\{[^{}]*\}\}")
_DEEPEST = 20


def templates_used(text: str) -> list[str]:
    """The templates and the modules (as "Module:Name") that this text calls."""
    called = (
        ("Module:" if kind == "#invoke:" else "") + tidy(name) for kind, name in dict.fromkeys(_CALL.findall(text))
    )
    return list(dict.fromkeys(called))


def read_template(text: str, prefixes: Sequence[str]) -> tuple[list[str], list[str], list[str]]:
    """The categories that a template always adds, the patterns of those that it may add, and what it calls."""
    text = _NOT_TRANSCLUDED.sub("", text)
    link = re.compile(rf"\[\[ *(?i:{'|'.join(map(re.escape, prefixes))}) *:([^][{{}}|\n]+)[]|]")
    patterns, calls = set(link.findall(text)), templates_used(text)
    for _ in range(_DEEPEST):
        text, count = _INNERMOST.subn(ANY, text)
        patterns.update(link.findall(text))
        if not count:
            break
    always = [tidy(name) for name in link.findall(text) if ANY not in name]
    return always, _informative(patterns), calls


def read_module(code: str, prefixes: Sequence[str]) -> tuple[list[str], list[str], list[str]]:
    """As `read_template`, for Lua. A name is put together with `..` or `%s`."""
    joined = re.sub(r"""["'] *\.\.[^\n"']*\.\. *["']|["'] *\.\.|%[sd]""", ANY, code)
    names = re.findall(rf"""(?:{"|".join(map(re.escape, prefixes))}):([^][|"'\n]+)""", joined)
    patterns = {re.sub(rf"(?<={ANY}) *[\w.]*\(.*", "", name) for name in names}
    return [], _informative(patterns), [f"Module:{tidy(name)}" for name in _REQUIRE.findall(code)]


def _informative(patterns: set[str]) -> list[str]:
    """A pattern with no word of its own would fit every category."""
    return sorted(tidy(pattern) for pattern in patterns if any(map(str.isalpha, pattern)))


def fits(pattern: str, category: str) -> bool:
    first, *later = pattern.casefold().split(ANY)
    rest = category.casefold()
    if not later or not rest.startswith(first):
        return rest == first
    rest = rest[len(first) :]
    for part in later[:-1]:
        _, found, rest = rest.partition(part) if part else ("", ANY, rest)
        if not found:
            return False
    return rest.endswith(later[-1])
