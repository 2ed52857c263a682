"""The routes from a member to values that may be its own: in tables, lines, sentences, titles and headings."""

from suchas.attributes.routes.fields import record_claims

__all__ = ["record_claims"]
