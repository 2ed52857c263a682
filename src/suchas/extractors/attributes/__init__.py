"""Read what the sources say about the members' attributes. `aggregate.values` votes on it."""

from suchas.extractors.attributes.fields import record_claims
from suchas.extractors.attributes.filling import corpus_claims

__all__ = ["corpus_claims", "record_claims"]
