"""Read what the sources say about the members' attributes. `attributes.values` votes on it."""

from suchas.attributes.routes.fields import record_claims
from suchas.attributes.routes.filling import corpus_claims

__all__ = ["corpus_claims", "record_claims"]
