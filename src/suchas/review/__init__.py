"""A table, a person's decisions about it, and the file that keeps both."""

from suchas.review.entries import Decision, Query
from suchas.review.file import ReviewFile, append_entries, read_review
from suchas.review.state import Review

__all__ = ["Decision", "Query", "Review", "ReviewFile", "append_entries", "read_review"]
