"""A site with a page for each item in, a record for each page out. See docs/pages.md."""

from suchas.extractors.sites.extraction import ItemReader, finished, learn_site
from suchas.extractors.sites.own_pages import find_own_pages

__all__ = ["ItemReader", "find_own_pages", "finished", "learn_site"]
