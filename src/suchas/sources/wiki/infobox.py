"""An article's infobox, as plain values under its own field names."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import mwparserfromhell
from mwparserfromhell.nodes import Template

from suchas.markup.page import one_line, read_page
from suchas.markup.wikitext.convert import to_html
from suchas.markup.wikitext.templates import INFOBOX
from suchas.text.cells import split_values
from suchas.text.folding import key
from suchas.text.names import strip_qualifier
from suchas.text.wordlists import INFOBOX_LAYOUT

_OTHER_BOX = re.compile(r"cit|quote|multiple|sidebar|navbox|image|listen|external|location map|redirect|coord")
_FEWEST_FIELDS = 4  # of a template that is not called an infobox
_LAYOUT = frozenset(map(key, INFOBOX_LAYOUT.split()))
_LAYOUT_NAME = re.compile(
    r"(?:image|img|logo|caption|bild|label\d|data\d).*|.*(?:[a-z]style|(?:box|text|title|header|bg|label)_?colou?r|_source|_id)"
    r"|(?:lat|long?)_?(?:[dms]|deg|min|sec|ns|ew|itude)?"
)
_LAYOUT_VALUE = re.compile(
    r".*\.(?:jpe?g|png|svg|gif|tiff?|webp|og[gv]|webm|mid|pdf)|x?\d+(?:x\d+)? ?(?:px|em)|#[0-9a-f]{3,8}|https?://.*"
    r"|yes|no|y|n|true|false|on|off|none|n/a|unknown|left|right|center|see:? .*|[a-z-]+: ?\S+;.*|(?:full )?list|.*:",
    re.IGNORECASE,
)
_LINK_ONLY = re.compile(r"<a>(.*?)</a>")
_WRAPPED = re.compile(r"( (?:of|the|for))\n")  # a <br> that only keeps the box narrow
_LONGEST_VALUE = 120
_MOST_VALUES = 8


@dataclass(frozen=True, slots=True)
class Infobox:
    template: str = ""  # in lower case
    fields: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # in the article's order


def read_infobox(wikitext: str) -> Infobox:
    # Unbalanced quote marks are common, and would make the parser take the whole template for text.
    templates = mwparserfromhell.parse(wikitext, skip_style_tags=True).filter_templates(recursive=False)
    box = next(filter(_is_called_infobox, templates), None) or next(filter(_looks_like_infobox, templates), None)
    return Infobox(_name(box), _fields(box)) if box else Infobox()


def _name(template: Template) -> str:
    name = " ".join(template.name.strip_code().lower().replace("_", " ").split())
    return name.removeprefix("template:")


def _is_called_infobox(template: Template) -> bool:
    return bool(INFOBOX.search(_name(template)))


def _looks_like_infobox(template: Template) -> bool:
    """Whether a template of another name has a field on each line, as many wikis' infoboxes do."""
    lines = sum(parameter.showkey and "\n" in str(parameter.value) for parameter in template.params)
    return lines >= _FEWEST_FIELDS and not _OTHER_BOX.match(_name(template))


def _fields(box: Template) -> dict[str, tuple[str, ...]]:
    fields: dict[str, tuple[str, ...]] = {}
    for parameter in box.params:
        name = parameter.name.strip_code().strip()
        embedded = next(filter(_is_called_infobox, parameter.value.ifilter_templates(recursive=False)), None)
        if embedded:
            fields |= {inner: values for inner, values in _fields(embedded).items() if inner not in fields}
        elif parameter.showkey and not _is_layout(name) and (values := read_values(str(parameter.value))):
            fields[name] = values
    return fields


def _is_layout(name: str) -> bool:
    parts = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return not parts or not _LAYOUT.isdisjoint(map(key, parts)) or bool(_LAYOUT_NAME.fullmatch(name.lower()))


def read_values(wikitext: str) -> tuple[str, ...]:
    """The several values of one field, without footnotes and remarks."""
    if not wikitext.strip():
        return ()
    html = to_html(wikitext.strip())
    links = {one_line(text) for text in _LINK_ONLY.findall(html)}
    lines = _WRAPPED.sub(r"\1 ", read_page(html).text).split("\n")
    values = (_clean(part) for line in lines for part in _parts(one_line(line), links))
    return tuple(dict.fromkeys(filter(_is_value, values)))[:_MOST_VALUES]


def _parts(line: str, links: set[str]) -> list[str]:
    """Commas part values only where each part is a link: "Hodgenville, Kentucky" in one link is one place."""
    parts = split_values(line)
    return parts if line not in links and all(strip_qualifier(part) in links for part in parts) else [line]


def _clean(value: str) -> str:
    while (bare := strip_qualifier(value.strip(" ,;·•*"))) != value:
        value = bare
    if value.startswith(('"', "“")) and value.endswith(('"', "”")):
        value = value[1:-1]
    return value


def _is_value(value: str) -> bool:
    is_remark = value.startswith("(") and value.endswith(")")
    is_markup = any(sign in value for sign in ("{{", "}}", "[[", "]]", "|", "="))
    is_text = bool(key(value)) and len(value) <= _LONGEST_VALUE
    return is_text and not (is_remark or is_markup or _LAYOUT_VALUE.fullmatch(value))
