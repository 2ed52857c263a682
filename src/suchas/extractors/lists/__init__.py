"""Members from the lists and columns that the index holds."""

from suchas.extractors.lists.extractor import ListExtractor, ListJudge

__all__ = ["ListExtractor", "ListJudge"]
