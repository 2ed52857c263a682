"""Wikipedia and its copies, which cannot say what Wikipedia lacks."""

from __future__ import annotations

import re

from suchas.model import Document
from suchas.sources.web.addresses import is_within

_DOMAINS = """wikipedia.org wikimedia.org wikidata.org dbpedia.org wikiwand.com wiki2.org wikizero.com wikimili.com
alchetron.com wikibrief.org wikizeroo.org wiki.edu.vn wikipedia-on-ipfs.org kiddle.co
encyclopedia.thefreedictionary.com en-academic.com""".split()  # noqa: SIM905
_COPY = re.compile(
    r"[-–—|] Wikip[eé]dia(?:, [^<]{0,40})?\s*</title>|>\s*From Wikipedia, the free encyclopedia"
    r"|rel=\"canonical\" href=\"https?://[\w.-]+\.wikipedia\.org/"
    r"|uses material from the (?:<[^<>]{0,300}>)?Wikipedia"
)


def is_wikipedia_address(url: str) -> bool:
    return is_within(url, _DOMAINS)


def is_wikipedia_copy(page: Document) -> bool:
    """Mirrors come and go, so a page is also judged by what it says of itself."""
    return is_wikipedia_address(page.source) or ("ikip" in page.content and bool(_COPY.search(page.content)))
