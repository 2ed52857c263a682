"""The line-by-line part of wikitext: paragraphs, headings, lists and tables."""

from __future__ import annotations

import re

_LISTS = {"*": ("ul", "li"), "#": ("ol", "li"), ";": ("dl", "dt"), ":": ("dl", "dd")}
_BLOCK_TAG = re.compile(r"</?(?:table|caption|t[rdh]|div|[uod]l|li|p|blockquote|center|h\d)\b")
_SPAN = re.compile(r"""\b(colspan|rowspan)\s*=\s*["']?(\d+)""", re.IGNORECASE)


def render_blocks(text: str) -> str:
    writer = _Writer()
    for line in text.split("\n"):
        writer.add(line.strip())
    return writer.finish()


class _Writer:
    """Leaves rows and cells for the HTML parser to close, as HTML allows."""

    def __init__(self) -> None:
        self.out: list[str] = []
        self.paragraph: list[str] = []
        self.bullets = ""  # the markers of the open lists
        self.tables = 0
        self.implied = False  # the open table was begun by a template, which we cannot see into

    def add(self, line: str) -> None:
        first = line[:1]
        if self.implied and self.tables == 1 and first in ("", "="):
            self._table_line("|}")
        elif not self.tables and line.startswith(("|-", "! ")):
            self.add("{|")
            self.implied = True
        if first == ":" and line.lstrip(": ").startswith("{|"):
            first = "{"
        if first in _LISTS:
            self._item(line)
        elif first == "{" and line.lstrip(": ").startswith("{|"):
            self.tables += 1
            self._block('<table class="wikitable">')
        elif self.tables and first in ("|", "!"):
            self._table_line(line)
        elif first == "=" and line.endswith("=") and line.strip("="):
            level = min(6, len(line) - len(line.lstrip("=")))
            self._block(f"<h{level}>{line.strip('= ')}</h{level}>")
        elif not line or line.startswith(("----", "|}")):
            self._block("")
        elif first == "<" and _BLOCK_TAG.match(line):
            self._block(line)
        else:
            self._open_lists("")
            self.paragraph.append(line)

    def finish(self) -> str:
        self._block("</table>" * self.tables)
        return "\n".join(self.out)

    def _block(self, html: str) -> None:
        self._end_paragraph()
        self._open_lists("")
        if html:
            self.out.append(html)

    def _end_paragraph(self) -> None:
        if self.paragraph:
            self.out.append(f"<p>{' '.join(self.paragraph)}</p>")
            self.paragraph = []

    def _item(self, line: str) -> None:
        text = line.lstrip("*#;:")
        markers = line[: len(line) - len(text)][:10]
        if text:
            self._end_paragraph()
            self._open_lists(markers.replace(";", ":"))
            self.out.append(f"<{_LISTS[markers[-1]][1]}>{text.strip()}")

    def _open_lists(self, markers: str) -> None:
        if markers != self.bullets:
            shared = sum(markers.startswith(self.bullets[: n + 1]) for n in range(len(self.bullets)))
            self.out += [f"</{_LISTS[marker][0]}>" for marker in reversed(self.bullets[shared:])]
            self.out += [f"<{_LISTS[marker][0]}>" for marker in markers[shared:]]
            self.bullets = markers

    def _table_line(self, line: str) -> None:
        if line.startswith("|}"):
            self.tables -= 1
            self.implied = self.implied and self.tables > 0
            self._block("</table>")
            self.add(line[2:].lstrip("|} "))
        elif line.startswith("|-"):
            self._block("<tr>")
        elif line.startswith("|+"):
            self._block(_cell("caption", line[2:]) + "</caption>")
        elif line.startswith("!"):
            self._block("".join(_cell("th", cell) for cell in line[1:].replace("!!", "||").split("||")))
        else:
            self._block("".join(_cell("td", cell) for cell in line[1:].split("||")))


def _cell(tag: str, cell: str) -> str:
    attributes, bar, content = cell.partition("|")
    if not bar or "<a" in attributes:
        # Templates such as {{yes}} bring the bar that ends the attributes, and ours do not.
        found = re.match(r"""(?:\s*+[\w-]++\s*+=\s*+(?:"[^"]*+"|\d++))*+""", cell)
        end = found.end() if found else 0
        attributes, content = cell[:end], cell[end:]
    spans = "".join(f' {name}="{size}"' for name, size in _SPAN.findall(attributes)) if attributes else ""
    return f"<{tag}{spans}>{content.strip()}"
