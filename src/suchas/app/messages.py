"""Errors and notes, worded for the page."""

from __future__ import annotations

import logging
import re

from suchas.errors import SuchasError

_log = logging.getLogger(__name__)

_QUOTED = re.compile(r'"[^"]*"')
_OPTION = re.compile(r"(?<!\S)--[a-z]")
_SENTENCE_BREAK = re.compile(r"(?<=[.?])\s+(?=[A-Z\"-])")
_CLAUSE_BREAK = re.compile(r"(; |, or )")
_DOUBT = re.compile(r'"(?P<name>[^"]+)" (?P<why>[^"]+?\.)(?: Did you mean "(?P<suggestion>.+?)"(?: \([^)]*\))?\?)?')
_COUNT = re.compile(r" \(\d+\)\.?$")  # how many pages failed for the reason before it


def error_message(error: Exception) -> str:
    """A message for the user. What the page cannot act on goes to the terminal."""
    if not isinstance(error, SuchasError | OSError):
        _log.error("Unexpected error", exc_info=error)
        return "suchas met a fault of its own. The terminal that runs it has the details; your decisions are saved."
    message = without_options(str(error))
    if message == str(error):
        return message
    _log.warning("%s", error)
    return f"{message} The terminal that runs suchas has more advice."


def doubts_in(text: str) -> dict[str, dict[str, str | None]]:
    """What `text` says of each name that starts a sentence: `why` it is in doubt, and any `suggestion`."""
    return {found["name"]: found.groupdict() for found in _DOUBT.finditer(text)}


def without_options(text: str) -> str:
    """`text` without the clauses that advise a command-line option, which the page cannot set."""
    if not _names_option(text):
        return text
    return " ".join(filter(None, map(_sentence_without_options, _SENTENCE_BREAK.split(text))))


def _sentence_without_options(sentence: str) -> str:
    if not _names_option(sentence):
        return sentence
    first, *rest = _CLAUSE_BREAK.split(sentence)
    if _names_option(first):
        return ""
    for joint, clause in zip(rest[::2], rest[1::2], strict=True):
        count = _COUNT.search(clause)
        first += joint + clause if not _names_option(clause) else count[0] if count else ""
    return first.rstrip(".") + "."


def _names_option(text: str) -> bool:
    return bool(_OPTION.search(_QUOTED.sub("", text)))
