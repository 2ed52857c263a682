"""Find members by the wording of the sentences that hold them."""

from suchas.extractors.patterns.extractor import PatternExtractor

__all__ = ["PatternExtractor"]
