"""Find the link to a list's next page."""

from __future__ import annotations

import re
from contextlib import suppress
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from suchas.model import Document
from suchas.sources.web.addresses import FetchError, canonical, host_of

_NEXT_WORDS = re.compile(
    r"(?:go to )?(?:the )?next(?: page| results)?(?: \d+(?: \w+)?)?|older (?:entries|posts)|weiter|nächste(?: seite)?"
    r"|(?:page )?suivante?|(?:página )?(?:siguiente|seguinte)|próxim[ao](?: página)?|(?:pagina )?successiv[ao]"
    r"|volgende(?: pagina)?|następna(?: strona)?|далее|следующая(?: страница)?|次へ|次のページ|下一[页頁]|다음",
    re.IGNORECASE,
)
_ARROWS = ("›", ">", "→", "»", ">>")  # the doubled ones may mean "last"
_TRIMMED = "›>→»▶()[] "
_PAGE_MARK = re.compile(r"page|index|\.\w+$|[\W\d_]")


def next_link(page: Document) -> str:
    """The address of the list's next page on the same host, or ""."""
    tree = LexborHTMLParser(page.content)
    base = tree.css_first("base[href]")
    found: list[tuple[int, str]] = []
    for link in tree.css("a[href], link[rel~=next][href]"):
        if (rank := _next_rank(link)) is None:
            continue
        with suppress(FetchError):
            url = canonical(link.attributes["href"] or "", canonical((base and base.attrs["href"]) or "", page.source))
            # A blog marks its next post in the same way, so anything short of the plain word needs a like address.
            if url != page.source and host_of(url) == host_of(page.source) and (not rank or _alike(url, page.source)):
                found.append((rank, url))
    return min(found, key=lambda link: link[0])[1] if found else ""


def _next_rank(link: LexborNode) -> int | None:
    """How plainly a link says "next": 0 is the plainest."""
    attributes, text = link.attributes, " ".join(link.text().split())
    labels = (text, attributes.get("aria-label"), attributes.get("title"))
    if any(label and _NEXT_WORDS.fullmatch(label.strip(_TRIMMED)) for label in labels):
        return 0
    if "next" in re.split(r"[\W_]", f"{attributes.get('rel')} {attributes.get('class')}".lower()):
        return 1
    return 2 + _ARROWS.index(text) if text in _ARROWS else None


def _alike(one: str, other: str) -> bool:
    return _PAGE_MARK.sub("", urlsplit(one).path) == _PAGE_MARK.sub("", urlsplit(other).path)
