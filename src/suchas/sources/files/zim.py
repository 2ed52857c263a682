"""Read the pages of a Kiwix ZIM file, with python-zim. The format's own library, libzim, is under the GPL."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import IO, Any
from urllib.parse import quote

from suchas import limits
from suchas.errors import LimitError, SuchasError, require
from suchas.model import Document, OnSkip, Skipped
from suchas.sources.files.framing import too_large
from suchas.sources.files.unpack import refuse_bomb

_CONTENT = ("C", "A")  # the namespace of pages, and that of files from before 2021
# A redirect to a section is stored as a small page that only refreshes.
_REDIRECT = re.compile(rb"""http-equiv=["']?refresh""", re.IGNORECASE)


def library() -> Any:
    """python-zim, or an error that says how to install it."""
    return require("pyzim", "zim", "Reading ZIM")


def read_zim(raw: IO[bytes], size: int, location: str, on_skip: OnSkip) -> Iterator[Document]:
    """The HTML entries, in the order in which they are stored."""
    pyzim = library()
    try:
        archive = pyzim.Zim(raw)
        about = {key: archive.get_metadata(key) or "" for key in ("Scraper", "Source", "Date")}
        # Pages are packed in clusters, in an order of their own. Each cluster should be unpacked once.
        places = sorted(
            (entry.cluster_number, entry.blob_number, entry.url, entry.title)
            for entry in archive.iter_entries_by_url()
            if not entry.is_redirect and entry.namespace in _CONTENT and entry.mimetype.startswith("text/html")
        )
    except Exception as error:  # the library lets through whatever bad bytes raise
        raise SuchasError("the ZIM file is damaged or cut short") from error
    is_wiki = about["Scraper"].startswith("mwoffliner")
    host = re.fullmatch(r"(?:https?://)?([\w.-]+\.\w+)/?", about["Source"]) if is_wiki else None
    total = 0
    for number, members in groupby(places, itemgetter(0)):
        try:
            cluster = archive.get_cluster_by_index(number)
            for _, blob, path, title in members:
                source = f"https://{host[1]}/wiki/{quote(path, safe='/:,()!*;@$')}" if host else f"{location}#{path}"
                total += (blob_size := cluster.get_blob_size(blob))
                refuse_bomb(total, size)
                if blob_size > limits.PAGE_BYTES:
                    on_skip(Skipped(source, too_large(limits.PAGE_BYTES)))
                elif (body := cluster.read_blob(blob)).strip() and not (len(body) < 2048 and _REDIRECT.search(body)):
                    yield Document(source, body.decode(errors="replace"), "html", title, is_wiki, about["Date"][:10])
        except LimitError:
            raise
        except Exception:
            on_skip(Skipped(location, f"cluster {number} is damaged or cut short"))
