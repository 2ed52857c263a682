"""Read a list of archives, such as Common Crawl's `warc.paths.gz`."""

from __future__ import annotations

import os

from suchas import limits
from suchas.errors import SuchasError
from suchas.sources.files.locations import explain, is_url, open_location
from suchas.sources.files.unpack import read_whole

COMMON_CRAWL = "https://data.commoncrawl.org/"
_CRAWLS = "crawl-data/"


def read_path_list(location: str) -> list[str]:
    """The locations in a list. Common Crawl's are sought in the mirror that holds the list, else on its server."""
    try:
        with open_location(location) as raw:
            data, is_cut_short = read_whole(raw, limits.PAGE_BYTES)
        if is_cut_short:
            raise SuchasError("it was cut short")
        text = data.decode("utf-8-sig")
    except Exception as error:  # each of fsspec's drivers has errors of its own
        raise SuchasError(f'Cannot read the list of paths "{location}": {explain(error)}. Check it.') from error
    paths = [line.strip() for line in text.splitlines() if line.strip()]
    if is_url(location):
        return _in_remote_list(paths, location)
    location = os.path.abspath(location)
    folder = os.path.dirname(location)
    roots = (folder, location.rpartition(_CRAWLS)[0] or folder)
    return [path if is_url(path) else _in_local_list(path, roots) for path in paths]


def _in_remote_list(paths: list[str], location: str) -> list[str]:
    """Someone else's list may name only what lies beside it, never this machine's files or another host's."""
    folder = location.rpartition("/")[0] + "/"
    mirror = location.rpartition(_CRAWLS)[0] or COMMON_CRAWL
    for path in paths:
        if ":" in path or path.startswith("/") or ".." in path.split("/"):
            raise SuchasError(f'"{location}" names "{path}", which is not beside it. To follow it, download the list.')
    return [(mirror if path.startswith(_CRAWLS) else folder) + path for path in paths]


def _in_local_list(path: str, roots: tuple[str, str]) -> str:
    nearby = [os.path.join(root, path) for root in roots]
    return next(filter(os.path.exists, nearby), COMMON_CRAWL + path if path.startswith(_CRAWLS) else nearby[0])
