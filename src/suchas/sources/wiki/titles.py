"""What a page's title, and a few marks in its text, say about it."""

from __future__ import annotations

import re
import unicodedata
from urllib.parse import parse_qs, unquote, urlsplit

from suchas.sources.web.queries import nouns
from suchas.text.names import natural_order, strip_qualifier
from suchas.text.wordlists import ARTICLES, CONNECTORS, PARTICLES

DISAMBIGUATION_TEMPLATES = (
    *("Disambiguation", "Disambig", "Dab", "Disamb", "Hndis", "Geodis"),
    *("Human name disambiguation", "Place name disambiguation", "Begriffsklärung", "Homonymie", "Desambiguación"),
    *("Desambiguação", "Disambigua", "Неоднозначность"),
)
# Articles on a name, which list its bearers. They are no disambiguation pages, and a category may be made of them.
NAME_LIST_TEMPLATES = ("Surname", "Given name", "Nickname", "Set index article")
_LIST = re.compile(
    r"(?:Lists?|Outline|Timeline|Glossary|Bibliography|Comparison) of |Index of .* articles|Liste |Lista |Lijst van "
    r"|Llista |Listă |Seznam |Luettelo |Daftar |Danh sách |Elenco d|Anexo:|Список |Списък |Κατάλογος "
    r"|قائمة |فهرست |רשימת "
    r"|.*(?:一覧|列表| 목록| listesi| listája)$"
)
_ILLEGAL = re.compile(r"[#<>\[\]|{}\x00-\x1f\x7f\ufffd]")
_TITLE_BYTES = 255
_PAGE_PATH = re.compile(r".*?/(?:wiki|index\.php)/(.+)")
_SMALL_WORDS = frozenset(f"{CONNECTORS} {PARTICLES} or".split())


def tidy(title: str, capitalise: bool = True) -> str:
    """A title as MediaWiki stores it."""
    plain = " ".join(unicodedata.normalize("NFC", title).replace("_", " ").split()).strip("\u200e\u200f ")
    first = plain[:1].title()  # unlike upper(), this leaves Georgian as it is
    return (first if capitalise and len(first) == 1 else plain[:1]) + plain[1:]


def title_in(url: str) -> str:
    """The title of the page at a wiki's address."""
    parts = urlsplit(url)
    in_path = _PAGE_PATH.match(parts.path)
    return parse_qs(parts.query).get("title", [unquote(in_path[1] if in_path else parts.path.lstrip("/"))])[0]


def is_legal(title: str) -> bool:
    """Whether a page can have this title. The API would read "C#" as "C", and "A|B" as two titles."""
    return 0 < len(title.encode(errors="replace")) <= _TITLE_BYTES and not _ILLEGAL.search(title)


def is_list(title: str) -> bool:
    return bool(_LIST.match(title))


def qualifier(title: str) -> str:
    """The "film" of "Scat Cats (film)"."""
    return title.removeprefix(strip_qualifier(title)).strip(" ()（）")


def likely_titles(name: str) -> list[str]:
    """The titles that an article on `name` may have. Titles are case-sensitive, and lists often are not."""
    plain = " ".join(name.replace("’", "'").split())
    first, *rest = plain.lower().split() or [""]
    headline = " ".join([first.capitalize(), *(word if word in _SMALL_WORDS else word.capitalize() for word in rest)])
    article, _, bare = plain.partition(" ")
    guesses = [name, plain, headline, plain.capitalize(), natural_order(plain), strip_qualifier(plain)]
    guesses.append(bare if article.lower() in ARTICLES.split() else "")
    return [title for title in dict.fromkeys(tidy(guess, capitalise=False) for guess in guesses) if is_legal(title)]


def head_noun(category: str) -> str:
    """What the members are: the "films" of "MGM short films directed by Tex Avery"."""
    opening = re.split(rf" (?:{'|'.join(CONNECTORS.split())}|who|that|about) ", category)[0]
    return (nouns(opening) or [category])[-1]
