"""A person's decisions about a result, and the file that keeps them."""

from suchas.review.entries import Decision, Query
from suchas.review.file import append_entries, read_review
from suchas.review.state import Review

__all__ = ["Decision", "Query", "Review", "append_entries", "read_review"]
