"""Tell which site a source belongs to. Pages of one site are not independent witnesses."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from suchas.sources.files.locations import is_on_web

if TYPE_CHECKING:
    from tldextract import TLDExtract


def site_of(source: str) -> str:
    """The registered domain of an address, such as "bbc.co.uk" or "ada.github.io". A local file is its own site."""
    return _registered(source.split("/", 3)[2].lower()) if is_on_web(source) else source


@lru_cache(maxsize=1 << 12)
def _registered(authority: str) -> str:
    parts = _public_suffixes()(authority)
    if parts.suffix:
        return parts.top_domain_under_public_suffix or parts.suffix
    if parts.subdomain:  # an ending that the list lacks, such as ".internal", is one label long
        return f"{parts.subdomain.rpartition('.')[2]}.{parts.domain}"
    return authority  # a numeric address or a bare host name, whose ports may serve different sites


@cache
def _public_suffixes() -> TLDExtract:
    """The Public Suffix List as the library bundles it: nothing is fetched or cached."""
    from tldextract import TLDExtract

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
