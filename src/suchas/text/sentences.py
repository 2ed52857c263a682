"""Cut a short text into sentences. `Tokens` holds the rule, so an index and a page agree on it."""

from __future__ import annotations

import re

import numpy as np

from suchas.text.tokens import Mark, Tokens

_STOP = re.compile(r"[.!?。！？]")
_CLOSERS = "\"'”’)]»」 "


def sentence_stops(text: str) -> list[int]:
    """The offset of each mark that ends a sentence. The dots of "Prof. Lee" and "J. S. Bach" end none."""
    if not _STOP.search(text):
        return []
    tokens = Tokens(f"{text} Next")  # so that the last sentence is followed by one too
    openings = np.flatnonzero(tokens.has(Mark.SENTENCE)[1:]) + 1
    gaps = zip(tokens.ends[openings - 1].tolist(), tokens.starts[openings].tolist(), strict=True)
    return [stop.start() for gap in gaps if (stop := _STOP.search(text, *gap))]


def first_sentence(text: str) -> str:
    """The first sentence, without its closing mark."""
    return text[: next(iter(sentence_stops(text)), None)]


def reads_as_sentence(line: str) -> bool:
    """Whether a line is running text and not a name: it ends with a stop, and has several words in lower case."""
    last = line.rstrip(_CLOSERS)[-1:]
    if not _STOP.match(last):
        return False
    return not last.isascii() or sum(word.islower() for word in line[:300].split()) > 2
