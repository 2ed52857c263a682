"""A PDF's text layer. A PDF places letters and knows no tables, so these are worked out from where the letters stand.

`fragments` joins letters into pieces of lines, `rows` joins those into cells and rows, `tables` finds the columns,
and `markup` writes the page. The whole file is one page, so that a table which runs on is one table.
`sources/citing.py` later gives each quote the number of the page that it is on.
"""

from __future__ import annotations

from collections.abc import Iterator

from suchas.errors import SuchasError
from suchas.model import Document, OnSkip, Skipped
from suchas.sources.formats import html

PAGE_MARK = "<!--page {}-->"
"""Stands in the HTML where a page of the PDF starts."""


def convert(data: bytes, source: str, on_skip: OnSkip) -> Iterator[Document]:
    from suchas.sources.formats.pdf.fragments import read_pages
    from suchas.sources.formats.pdf.markup import body_html
    from suchas.sources.formats.pdf.rows import rows_of

    title, pages = read_pages(data)
    unread = [page for page in pages if page.problem]
    if unread and not any(page.fragments for page in pages):
        raise SuchasError(f"it {unread[0].problem}")
    for page in unread:
        on_skip(Skipped(f"{source}#page={page.number}", f"this page {page.problem}"))
    if body := list(body_html(rows_of(pages))):
        place = "page=1" if len(pages) == 1 else f"pages=1-{len(pages)}"
        yield Document(f"{source}#{place}", html.page(title or html.title_of(source), body), "html")
