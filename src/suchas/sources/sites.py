"""Tell which site a source belongs to. Pages of one site are not independent witnesses."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from suchas.sources.files.locations import is_on_web

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList


def site_of(source: str) -> str:
    """The registered domain of an address, such as "bbc.co.uk" or "ada.github.io". A local file is its own site."""
    return _registered(source.split("/", 3)[2].lower()) if is_on_web(source) else source


@lru_cache(maxsize=1 << 12)
def _registered(authority: str) -> str:
    host = re.split("[:?#]", authority.rpartition("@")[2])[0].strip(".")
    if "." not in host or host.startswith("[") or host.rpartition(".")[2].isdigit():
        return authority  # a numeric address or a bare host name, whose ports may serve different sites
    return _public_suffixes("xn--" in host).privatesuffix(host) or host


@cache
def _public_suffixes(with_punycode: bool) -> PublicSuffixList:
    """The Public Suffix List as the library bundles it. An ending that it lacks, such as ".internal", is one label."""
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_encoded_idn=with_punycode)  # which takes three times as long
