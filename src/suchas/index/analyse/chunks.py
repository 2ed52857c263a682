"""Find the spans of words that may be terms, by capitalisation and function words instead of a tagger.

Spans overlap here. Which of them are terms is settled once the whole corpus is counted; see `link`.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.ragged import runs, spread
from suchas.index.schema import Chunk
from suchas.text.tokens import Mark, Tokens, Word

LONGEST_TERM = 14
_LONGEST_PHRASE = 3
_LONGEST_QUERY_TERM = 5
_LONGEST_CONNECTOR = 4  # letters of a word that may join two names, in a language whose function words are unknown
_PROSE_WORDS = 5
_PUNCTUATION = Mark.GAP & ~(Mark.SPACE | Mark.HYPHEN)

Spans = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Chunks:
    first: np.ndarray
    last: np.ndarray
    kinds: np.ndarray


def is_dash(marks: np.ndarray) -> np.ndarray:
    """Which words follow a dash that stands between spaces, as opposed to a hyphen."""
    return marks & (Mark.SPACE | Mark.HYPHEN) == (Mark.SPACE | Mark.HYPHEN)


def follows_closely(marks: np.ndarray) -> np.ndarray:
    """Which words have only a space or a hyphen before them."""
    return (marks & _PUNCTUATION == 0) & ~is_dash(marks)


def in_prose(tokens: Tokens) -> np.ndarray:
    """Which words stand in a sentence, as opposed to a row, a heading or a menu."""
    passages = np.flatnonzero(tokens.has(Mark.SENTENCE))
    small_words = np.logical_or.reduceat(tokens.is_a(Word.FUNCTION_WORDS) & ~tokens.has(Mark.CAPITAL), passages)
    lengths = np.diff(passages, append=len(tokens))
    # Function words are known only in English. In any language, much of a sentence is in lower case.
    lower_case = 2 * np.add.reduceat(~tokens.has(Mark.CAPITAL | Mark.NUMBER), passages, dtype=np.int64) >= lengths
    return np.repeat((lengths >= _PROSE_WORDS) & (small_words | lower_case), lengths) & ~_in_row(tokens)


def _in_row(tokens: Tokens) -> np.ndarray:
    passages = np.flatnonzero(tokens.has(Mark.SENTENCE))
    cells = np.logical_or.reduceat(tokens.has(Mark.CELL) & ~tokens.has(Mark.LINE), passages)
    return np.repeat(cells, np.diff(passages, append=len(tokens)))


def find_chunks(tokens: Tokens, prose: np.ndarray, queries: np.ndarray) -> Chunks:
    close = follows_closely(tokens.marks)
    names = _names(tokens, close, ~queries)
    phrases = _phrases(tokens, close, (prose | ~_in_row(tokens)) & ~queries)
    short = phrases[1] - phrases[0] <= _LONGEST_PHRASE
    found = [
        (Chunk.NAME, names),
        (Chunk.PHRASE, (phrases[0][short], phrases[1][short])),
        (Chunk.ENDING, _tails(*phrases)[0]),
        *((Chunk.TAIL, spans) for spans in _tails(*names)),
        *((Chunk.PART, spans) for spans in _parts(*phrases, _LONGEST_PHRASE, _LONGEST_PHRASE)),
        *(
            (Chunk.PART, spans)
            for spans in _parts(*runs(queries, ~tokens.has(Mark.LINE | Mark.CELL)), _LONGEST_QUERY_TERM, 0)
        ),
        *((Chunk.JOINED, spans) for spans in _joined(tokens, close, *names)),
        *((Chunk.JOINED, spans) for spans in _compounds(tokens, close, prose, *names)),
    ]
    first = np.concatenate([spans[0] for _, spans in found])
    last = np.concatenate([spans[1] for _, spans in found])
    kinds = np.concatenate([np.full(len(spans[0]), kind, np.uint8) for kind, spans in found])
    fits = (last - first <= LONGEST_TERM) & ~((last - first == 1) & tokens.is_a(Word.FUNCTION_WORDS)[first])
    return Chunks(first[fits], last[fits], kinds[fits])


def _names(tokens: Tokens, close: np.ndarray, wanted: np.ndarray) -> Spans:
    initial = (tokens.ends - tokens.starts == 1) & np.roll(tokens.has(Mark.DOT), -1)
    opener = tokens.has(Mark.SENTENCE | Mark.CELL | Mark.COLON | Mark.QUOTE) & tokens.is_a(Word.FUNCTION_WORDS)
    capital = tokens.has(Mark.CAPITAL) & wanted & ~(opener & ~initial)
    beside_number = np.roll(tokens.has(Mark.NUMBER), 1) | np.roll(tokens.has(Mark.NUMBER), -1)
    capital &= ~(tokens.is_a(Word.MONTHS) & beside_number)
    joins = tokens.marks & (_PUNCTUATION & ~(Mark.DOT | Mark.AMPERSAND) | Mark.SENTENCE) == 0
    joins &= ~is_dash(tokens.marks)
    particle = tokens.is_a(Word.PARTICLES) & close & np.roll(close, -1)
    before = np.roll(capital, 1) | np.roll(particle, 1) & np.roll(capital, 2)
    after = np.roll(capital, -1) | np.roll(particle, -1) & np.roll(capital, -2)
    return runs(capital | particle & before & after, joins)


def _phrases(tokens: Tokens, close: np.ndarray, wanted: np.ndarray) -> Spans:
    content = wanted & ~tokens.has(Mark.CAPITAL | Mark.NUMBER) & ~tokens.is_a(Word.FUNCTION_WORDS)
    words = np.flatnonzero(content)
    content[words] = ~is_inflected(tokens, words)
    return runs(content, close)


def is_inflected(tokens: Tokens, words: np.ndarray) -> np.ndarray:
    """Which of these words look like participles or adverbs."""
    ending = tokens.ends_with(words, "ed") & ~tokens.ends_with(words, "eed") | tokens.ends_with(words, "ly")
    return ending & (tokens.ends[words] - tokens.starts[words] > 4)


def _tails(first: np.ndarray, last: np.ndarray) -> list[Spans]:
    ends = {size: last[last - first > size] for size in (2, 3)}
    return [(end - size, end) for size, end in ends.items()]


def _parts(first: np.ndarray, last: np.ndarray, longest: int, whole_up_to: int) -> list[Spans]:
    """Every stretch of up to `longest` words of each run, but for whole runs of up to `whole_up_to`."""
    run, start = spread(first, last)
    room, length = last[run] - start, (last - first)[run]
    picks = [(size, (room >= size) & ((length != size) | (size > whole_up_to))) for size in range(1, longest + 1)]
    return [(picked := start.compress(pick), picked + size) for size, pick in picks]


def _joined(tokens: Tokens, close: np.ndarray, first: np.ndarray, last: np.ndarray) -> list[Spans]:
    end = len(tokens) - 1
    connector = tokens.is_a(Word.CONNECTORS) & close
    between = first[1:] - last[:-1]
    bridged = (between >= 1) & (between <= 2) & connector[last[:-1]] & connector[first[1:] - 1] & close[first[1:]]
    pairs, triples = np.flatnonzero(bridged), np.flatnonzero(bridged[:-1] & bridged[1:])
    after = np.minimum(last, end)
    attached = close[after] & (tokens.has(Mark.NUMBER) | ~tokens.has(Mark.SPACE))[after] & (last <= end)
    opener = tokens.has(Mark.NUMBER) | tokens.has(Mark.CAPITAL) & ~tokens.is_a(Word.ARTICLES)
    led = close[first] & opener[first - 1] & (first > 0)
    return [
        (first[pairs], last[pairs + 1]),
        (first[triples], last[triples + 2]),
        (first[attached], last[attached] + 1),
        (first[led] - 1, last[led]),
    ]


def _compounds(
    tokens: Tokens, close: np.ndarray, prose: np.ndarray, first: np.ndarray, last: np.ndarray
) -> list[Spans]:
    """Terms of mixed case: "Parkinson's disease", "vitamin D", "5-fluorouracil", "Bundesagentur für Arbeit"."""
    lengths = tokens.ends - tokens.starts
    plain = np.append(
        prose & close & ~tokens.has(Mark.CAPITAL | Mark.NUMBER) & ~tokens.is_a(Word.FUNCTION_WORDS), [0, 0]
    )
    possessive = np.append(tokens.is_a(Word.CONNECTORS) & ~tokens.has(Mark.SPACE | Mark.HYPHEN) & (lengths == 1), False)
    owns = possessive[last] & (plain[last + 1] > 0)
    lettered = (last - first == 1) & (lengths[first] <= 2) & close[first] & (plain[first - 1] > 0)
    short = np.append(lengths <= _LONGEST_CONNECTOR, [0, 0]) * plain > 0
    linked = np.flatnonzero((first[1:] - last[:-1] <= 2) & short[last[:-1]] & short[first[1:] - 1] & close[first[1:]])
    hyphened = tokens.marks & Mark.GAP == Mark.HYPHEN
    begin, end = runs(prose & (hyphened | np.roll(hyphened, -1)), hyphened)
    case = tokens.marks & (Mark.CAPITAL | Mark.NUMBER)
    mixed = (case[begin] != case[end - 1]) | (end - begin > _LONGEST_PHRASE)
    return [
        (first[owns], last[owns] + 2),
        (first[lettered] - 1, last[lettered]),
        (first[linked], last[linked + 1]),
        (begin[mixed], end[mixed]),
    ]
