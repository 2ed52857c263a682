"""Read a MediaWiki XML dump, a page at a time."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, urlsplit
from xml.etree import ElementTree

from suchas import limits
from suchas.errors import SuchasError
from suchas.markup.wikitext.convert import to_html
from suchas.model import Document, OnSkip, Skipped, ignore
from suchas.sources.files.framing import head, split, too_large, without_bom
from suchas.sources.files.locations import describe, explain, open_location
from suchas.sources.files.unpack import codec_of, unpack

PAGE_START = re.compile(rb"<page>")

_HEADER_BYTES = 1 << 16
_REDIRECT = re.compile(r"\s*#REDIRECT\s*:?\s*\[\[([^]|#]*)", re.IGNORECASE)
_ESCAPED_TAG = re.compile(r"&lt;(?:ref\b|br\b|!--|/[a-z]+&gt;)")
_FILE, _CATEGORY = 6, 14


@dataclass(frozen=True, slots=True)
class SiteInfo:
    """What a dump's header says about its wiki."""

    name: str = ""
    base: str = ""  # the main page's address
    language: str = ""
    namespaces: Mapping[int, str] = field(default_factory=dict)  # local names: 10 is templates, 14 categories
    capitalises: bool = True  # whether a title's first letter is always a capital, as on all but Wiktionary

    def url(self, title: str) -> str:
        """The address of an article, or "" if the dump does not say where the wiki is."""
        root = re.match(r".*?[?&]title=|.*?/(?:wiki|index\.php)/|.*/", self.base)
        return root[0] + quote(title.replace(" ", "_"), safe="/:,()!*;@$'") if root else ""


@dataclass(frozen=True, slots=True)
class DumpPage:
    """One page of any namespace, as the dump stores it."""

    title: str
    namespace: int
    redirect: str  # the title that this page leads to, without any fragment; "" if it is no redirect
    text: str  # the last revision's wikitext
    site: SiteInfo
    date: str = ""  # of that revision


OnPage = Callable[[DumpPage], None]


def read_pages(path: str | Path, on_skip: OnSkip = ignore) -> Iterator[DumpPage]:
    """Every page of a dump, plain or compressed. Corrupt and oversized pages go to `on_skip`."""
    location = str(path)
    site = read_siteinfo(location)
    try:
        yield from parse_pages(_chunks(location, on_skip, ahead=True), site, location, on_skip)
    except OSError as error:
        raise SuchasError(f'Cannot read the dump "{path}" to its end: {explain(error)}.') from error


def read_siteinfo(path: str | Path) -> SiteInfo:
    """Read a dump's header, and no more of it."""
    try:
        header = head(_chunks(str(path), ignore), _HEADER_BYTES).decode(errors="replace")
    except OSError as error:
        raise SuchasError(f'Cannot read the dump "{path}": {explain(error)}. Check the path.') from error
    root = re.search(r"<mediawiki\b[^>]*>", header)
    if not root:
        raise SuchasError(f'"{path}" is not a MediaWiki XML dump. Give a pages-articles dump or an export.')
    language = re.search(r"""xml:lang=["']([^"']*)""", root[0])
    try:
        info = ElementTree.fromstring("".join(header[header.find("<siteinfo>") :].partition("</siteinfo>")[:2]))
        names = {int(element.get("key", 0)): element.text or "" for element in info.iter("namespace")}
    except (ElementTree.ParseError, ValueError):  # the schema lets a dump go without
        info, names = ElementTree.Element("siteinfo"), {}
    name, base, case = (info.findtext(tag, "") for tag in ("sitename", "base", "case"))
    return SiteInfo(name, base, language[1] if language else "", names, case != "case-sensitive")


def parse_pages(chunks: Iterable[bytes], site: SiteInfo, location: str, on_skip: OnSkip) -> Iterator[DumpPage]:
    """The pages in a stream of XML, which may start at any page."""
    # Each page is parsed alone: one corrupt page then spoils no other, and no DTD can declare entities.
    pieces = split(chunks, PAGE_START.pattern, limits.PAGE_BYTES)
    next(pieces)
    for piece in pieces:
        if piece is None:
            on_skip(Skipped(location, f"a page is {too_large(limits.PAGE_BYTES)}"))
            continue
        try:
            page = _page(ElementTree.fromstring(b"".join([b"<page>", *piece.partition(b"</page>")[:2]])), site)
        except (ElementTree.ParseError, ValueError):
            title = re.search(rb"<title>([^<]{1,255})<", piece)
            name = f'the page "{title[1].decode(errors="replace")}"' if title else "a page"
            on_skip(Skipped(location, f"{name} is corrupt or cut short"))
        else:
            yield page


def read_articles(
    chunks: Iterable[bytes], site: SiteInfo, location: str, on_skip: OnSkip, on_page: OnPage | None = None
) -> Iterator[Document]:
    """The articles as HTML. `on_page` is shown every page, redirects and categories too."""
    hidden = [site.namespaces.get(key, "") for key in (_FILE, _CATEGORY)]
    link_root = site.url("").removeprefix("{0.scheme}://{0.netloc}".format(urlsplit(site.base)))
    for page in parse_pages(chunks, site, location, on_skip):
        if on_page:
            on_page(page)
        if page.namespace == 0 and not page.redirect and page.text.strip():
            source = site.url(page.title) or f"{location}#{page.title}"
            html = to_html(page.text, page.title, link_root, hidden)
            yield Document(source, html, "html", page.title, wiki=True, retrieved=page.date)


def _chunks(location: str, on_skip: OnSkip, ahead: bool = False) -> Iterator[bytes]:
    size, _ = describe(location)
    with open_location(location) as raw:
        yield from without_bom(unpack(raw, codec_of(raw), 0, size, lambda why: on_skip(Skipped(location, why)), ahead))


def _page(element: ElementTree.Element, site: SiteInfo) -> DumpPage:
    title = element.findtext("title", "")
    revision = [element, *element.iterfind("revision")][-1]
    text = revision.findtext("text", "")
    if "<" not in text and _ESCAPED_TAG.search(text):  # some tools escape the text twice
        text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"').replace("&amp;", "&")
    marker, written = element.find("redirect"), _REDIRECT.match(text)
    redirect = ("" if marker is None else marker.get("title", "")) or (written[1].strip() if written else "")
    # Dumps before schema 0.6 show the namespace in the title alone.
    prefixed = (key for key, name in site.namespaces.items() if name and title.startswith(f"{name}:"))
    namespace = int(element.findtext("ns") or next(prefixed, 0))
    return DumpPage(title, namespace, redirect, text, site, revision.findtext("timestamp", "")[:10])
