"""Members of a class that no one list holds, by spreading what definitions say through lists and contexts."""

from suchas.extractors.propagation.extractor import PropagationExtractor

__all__ = ["PropagationExtractor"]
