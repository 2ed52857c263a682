"""A wiki read from an XML dump, in one pass. Leads and links go to a temporary database; none is parsed until asked."""

from __future__ import annotations

import html
import re
import sqlite3
import weakref
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from suchas.errors import SuchasError
from suchas.model import OnSkip, Progress
from suchas.sources.files.dump import DumpPage, read_pages, read_siteinfo
from suchas.sources.files.locations import list_files
from suchas.sources.wiki.titles import DISAMBIGUATION_TEMPLATES, tidy
from suchas.sources.wiki.wiki import LEAD_CHARS, Article, Entry, Listing
from suchas.text.folding import key
from suchas.text.names import strip_qualifier

_CATEGORY = 14
_INERT = re.compile(r"<(?:!--.*?(?:-->|\Z)|nowiki>[^<]*</nowiki>)", re.DOTALL)
_HEADING = re.compile(r"\n=[^\n]*=[ \t]*\n")
_TO_SECTION = re.compile(r"[^[]*\[\[[^]|#]*#")
_DISAMBIGUATION = re.compile(rf"\{{\{{\s*(?:{'|'.join(DISAMBIGUATION_TEMPLATES)})\s*[|}}]|__DISAMBIG__", re.IGNORECASE)
_TAIL = 3000  # such a template stands at the end of its page
_PROGRESS_EVERY = 500
_TABLES = """
    CREATE TABLE pages(namespace, title, name_key, size, disambiguation, redirect, to_section, lead);
    CREATE TABLE links(category, page, sort_key);
"""
_INDEXES = """
    CREATE INDEX by_title ON pages(title);
    CREATE INDEX by_name ON pages(name_key);
    CREATE INDEX by_target ON pages(redirect) WHERE redirect != '';
    CREATE INDEX by_category ON links(category);
    CREATE INDEX by_page ON links(page);
"""


class DumpedWiki:
    """`location` is a dump, or a folder or glob of the parts of one."""

    def __init__(self, location: str | Path, on_skip: OnSkip, progress: Progress) -> None:
        files = list_files(location, on_skip)
        files = [file for file in files if ".xml" in Path(file).name] or files or [str(location)]
        site = read_siteinfo(files[0])
        self.name, self.address, self.language = Path(location).name, site.base, site.language or "en"
        self.category_prefixes: Sequence[str] = ("Category", site.namespaces.get(_CATEGORY) or "Category")
        prefixes = "|".join(map(re.escape, self.category_prefixes))
        self._link = re.compile(rf"\[\[ *(?i:{prefixes}) *:([^][|\n]+)(?:\|([^][\n]*))?\]\]")
        # A database with no name goes to disk once it outgrows SQLite's cache, and is deleted when it is closed.
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        try:
            self._database.executescript(_TABLES)
            for count, page in enumerate(page for file in files for page in read_pages(file, on_skip)):
                if count % _PROGRESS_EVERY == 0:
                    progress("Reading the dump", count, 0)
                if page.namespace in (0, _CATEGORY):
                    self._add(page)
            self._database.executescript(_INDEXES)
        except sqlite3.OperationalError as error:
            raise SuchasError(f"Cannot keep the dump's leads ({error}). Point TMPDIR at a disk with room.") from error

    def _add(self, page: DumpPage) -> None:
        text = _INERT.sub("", page.text)
        heading = _HEADING.search(text, 0, LEAD_CHARS)
        title = page.title.partition(":")[2] if page.namespace else page.title
        row = (
            *(page.namespace, title, key(strip_qualifier(title)), len(text)),
            bool(_DISAMBIGUATION.search(text[-_TAIL:])),
            tidy(page.redirect),
            bool(page.redirect and _TO_SECTION.match(text)),
            zlib.compress(text[: heading.start() if heading else LEAD_CHARS].encode(), 1),
        )
        number = self._database.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
        links = {tidy(html.unescape(category)): sort_key for category, sort_key in self._link.findall(text)}
        rows = ((category, number, sort_key) for category, sort_key in links.items())
        self._database.executemany("INSERT INTO links VALUES (?, ?, ?)", rows)

    def _column(self, query: str, *values: object) -> list[str]:
        return [row[0] for row in self._database.execute(query, values)]

    def listing(self, category: str) -> Listing:
        rows = self._database.execute(
            "SELECT namespace, title, sort_key, size, redirect != '', disambiguation"
            " FROM links JOIN pages ON pages.rowid = page WHERE category = ? ORDER BY title",
            (category,),
        ).fetchall()
        own = self._database.execute(
            "SELECT lead FROM pages WHERE title = ? AND namespace != 0", (category,)
        ).fetchone()
        return Listing(
            [Entry(*row[1:]) for row in rows if not row[0]],
            [row[1] for row in rows if row[0]],
            zlib.decompress(own[0]).decode() if own else "",
        )

    def similar_categories(self, category: str) -> list[str]:
        return self._column("SELECT DISTINCT category FROM links")

    def articles(self, titles: Iterable[str]) -> dict[str, Article]:
        return {title: article for title in titles if (article := self._article(tidy(title), redirects_left=2))}

    def namesakes(self, name: str) -> list[str]:
        return self._column("SELECT title FROM pages WHERE name_key = ? AND namespace = 0", key(strip_qualifier(name)))

    def _article(self, title: str, redirects_left: int) -> Article | None:
        row = self._database.execute(
            "SELECT rowid, lead, disambiguation, redirect, to_section FROM pages WHERE title = ? AND namespace = 0",
            (title,),
        ).fetchone()
        if row is None:
            return None
        number, lead, disambiguation, redirect, to_section = row
        if redirect:
            return self._article(redirect, redirects_left - 1) if redirects_left and not to_section else None
        incoming = "SELECT title FROM pages WHERE redirect = ? AND redirect != '' AND NOT to_section AND namespace = 0"
        return Article(
            title,
            zlib.decompress(lead).decode(),
            categories=tuple(self._column("SELECT category FROM links WHERE page = ?", number)),
            redirects=tuple(self._column(incoming, title)),
            disambiguation=bool(disambiguation),
        )
