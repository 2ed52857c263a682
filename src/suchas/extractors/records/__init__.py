"""Two examples and a page in, the page's whole list out (Bing, Lam and Wong 2013). See docs/records.md."""

from suchas.extractors.records.config import DEFAULT, PRESETS, RecordConfig
from suchas.extractors.records.extraction import extract_records

__all__ = ["DEFAULT", "PRESETS", "RecordConfig", "extract_records"]
