"""Turn wikitext into simple HTML: paragraphs, headings, lists, tables, links and the infobox.

This is a few passes of regular expressions, each linear in the text. A full parser is too slow for a whole dump.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from html import escape

from suchas.markup.wikitext import templates
from suchas.markup.wikitext.blocks import render_blocks

_UNSEEN = (
    "ref|references|gallery|math|chem|timeline|score|hiero|imagemap|graph|mapframe|syntaxhighlight|source|includeonly"
)
_OPAQUE = re.compile(rf"<!--|<({_UNSEEN}|nowiki|pre)(?:\s[^<>]*)?/?>", re.IGNORECASE)
_KEPT_TAGS = "br|b|i|u|s|em|strong|small|big|sub|sup|span|div|p|blockquote|center|font|code|abbr|cite|del|ins|hr|tt"
_KEPT_BLOCKS = "table|caption|tr|td|th|ul|ol|li|dl|dt|dd|h[2-6]"
_STRAY_ANGLE = re.compile(rf"<(?!/?(?:{_KEPT_TAGS}|{_KEPT_BLOCKS})\b[^<>\n]*>)", re.IGNORECASE)
_WRAPPER = re.compile(r"</?(?:noinclude|onlyinclude|poem|section|templatestyles)\b[^<>]*>|__[A-Z]{3,20}__")
_LINK = re.compile(r"\[\[([^][|{}<>\n]*+)(?:\|((?:[^][]++|\[[^][]*+\](?!\](?!\])))*+))?\]\]([a-z]*)")
_EXTERNAL = re.compile(r"\[(?:https?:)?//[^][\s]*+ *+([^][\n]*+)\]")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_BRACES = re.compile(r"(\{\{|\}\})")
_NAME = re.compile(r"\s*(?:template:)?([^|:]{0,80})", re.IGNORECASE)
_NAMED = re.compile(r"\s*+([\w -]++)\s*+=")
_LAYOUT_FIELD = re.compile(
    r"(?:^|[ _])(?:image|img|logo|caption|alt|size|width|upright|map|pushpin|signature|embed|module|footnotes?|style"
    r"|colou?r|ref|label)\d*(?:$|[ _])|^image"
)
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z][a-z])")  # in a field's name: birth_date, TotalArea
_BOLD = re.compile(r"'''(?!')([^\n]{1,500}?)'''")
_ITALIC = re.compile(r"''([^\n]{1,500}?)''")
_DEEPEST = 40  # as in MediaWiki; deeper templates would be copied once for each level


def to_html(wikitext: str, title: str = "", link_root: str = "", hidden_namespaces: Iterable[str] = ()) -> str:
    """Links point under `link_root`, if there is one. Those into `hidden_namespaces` place a file or a category."""
    text = _STRAY_ANGLE.sub("&lt;", _WRAPPER.sub("", without_opaque(wikitext)))
    hidden = {"file", "image", "category", *(name.lower() for name in hidden_namespaces if name)}
    # Links go first, so that their bars do not split a template's arguments. A file's caption may hold links,
    # and a target may come from a template, hence the second pass.
    text = _links(_templates(_links(text, link_root, hidden)), link_root, hidden)
    text = _ITALIC.sub(r"<i>\1</i>", _BOLD.sub(r"<b>\1</b>", _EXTERNAL.sub(r"\1", text))).replace("''", "")
    name = escape(title, quote=False)
    return f"<html><head><title>{name}</title></head><body><h1>{name}</h1>\n{render_blocks(text)}</body></html>"


def without_opaque(text: str) -> str:
    """Drop comments, footnotes and the like, and make what <nowiki> holds inert."""
    kept, position = [], 0
    unclosed = set()
    while found := _OPAQUE.search(text, position):
        kept.append(text[position : found.start()])
        position = found.end()
        tag = (found[1] or "").lower()
        if found[0].endswith("/>") or tag in unclosed:
            continue
        closing = re.compile(rf"(?i)</{tag}\s*>" if tag else r"-->|\Z").search(text, position)
        if not closing:
            unclosed.add(tag)
            continue
        if tag in ("nowiki", "pre"):
            kept.append(re.sub(r"[][{}|<>'*=]", lambda sign: f"&#{ord(sign[0])};", text[position : closing.start()]))
        position = closing.end()
    return "".join(kept) + text[position:]


def _links(text: str, root: str, hidden: set[str]) -> str:
    def link(found: re.Match[str]) -> str:
        target, label, trail = found.groups()
        if ":" in target:
            prefix = target.partition(":")[0].strip()
            if prefix.lower() in hidden or (label is None and _LANGUAGE.fullmatch(prefix)):
                return trail
            target = target.lstrip(": ")
        shown = (label or target) + trail
        if "{" not in shown:
            shown = shown.replace("|", "&#124;")
        if not root or target.startswith("#"):
            return f"<a>{shown}</a>"
        path = target.strip().replace(" ", "_").replace("%", "%25").replace("?", "%3F").replace('"', "%22")
        return f'<a href="{root}{path[:1].title()}{path[1:]}">{shown}</a>'

    return _LINK.sub(link, text)


def _templates(text: str) -> str:
    """Expand from the inside out."""
    stack: list[list[str]] = [[]]
    for piece in _BRACES.split(text):
        if piece == "{{":
            stack.append([])
        elif piece != "}}":
            stack[-1].append(piece)
        elif len(stack) > 1:
            body = stack.pop()
            stack[-1].append(_expand("".join(body)) if len(stack) < _DEEPEST else "")
    return "".join(piece for level in stack for piece in level)


def _expand(body: str) -> str:
    found = _NAME.match(body)
    name = found[1].strip().lower().replace("_", " ") if found else ""
    is_infobox = templates.INFOBOX.match(name)
    if not found or not (is_infobox or templates.is_read(name)):
        return ""
    values, named = [], {}
    for argument in body[found.end() + 1 :].split("|") if found.end() < len(body) else ():
        key = _NAMED.match(argument)
        value = argument[key.end() if key else 0 :].strip()
        if key and not key[1].strip().isdecimal():
            named[key[1].strip()] = value
        else:
            values.append(value)
    return _infobox(named) if is_infobox else templates.shown(name, values, named)


def _infobox(fields: dict[str, str]) -> str:
    rows = []
    for key, value in fields.items():
        if not value or (_LAYOUT_FIELD.search(key.lower()) and key != "label"):
            continue
        if "\n" in value or value.startswith("*"):
            value = render_blocks(value).replace("\n", " ")
        rows.append(f"<tr><th>{_WORD_BREAK.sub(' ', key)}</th><td>{value}</td></tr>")
    return f'\n<table class="infobox">{"".join(rows)}</table>\n' if rows else ""
