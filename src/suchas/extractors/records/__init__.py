"""Two examples and a page in, the page's whole list out (Bing, Lam and Wong 2013). See docs/pages.md."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from suchas.extractors.records.config import DEFAULT, PRESETS, RecordConfig
from suchas.model import Document, RecordSet, Seed

__all__ = ["DEFAULT", "PRESETS", "RecordConfig", "extract_records"]


def extract_records(
    document: Document, seeds: Sequence[Seed], config: RecordConfig = DEFAULT, negatives: Collection[str] = ()
) -> list[RecordSet]:
    """The list that holds the seeds, if any. While it also holds one of `negatives`, the next best follows."""
    from suchas.extractors.records.extraction import read_document  # a site of item pages needs none of it

    return read_document(document, seeds, config, negatives) if document.format != "queries" and len(seeds) > 1 else []
