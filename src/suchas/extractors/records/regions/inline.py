"""Lists that run along a line: names parted by commas or other marks, or one link after another."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from itertools import pairwise

from suchas.extractors.records.characters import ARABIC_AND
from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Item, Mention, Stretch
from suchas.text.sentences import sentence_stops
from suchas.text.values import mask_brackets
from suchas.text.wordlists import LIST_CLOSERS, LIST_OPENERS

_DELIMITERS = {
    mark: re.compile(pattern)
    for mark, pattern in {
        ";": r"[;；]",
        "•": r"[•·・|│]",
        ",": r"(?<!\d),|,(?!\d)|[，、،]",
        "/": r" [/–—-] ",
    }.items()
}
_CONJUNCTION = re.compile(r"(?:^|\s+)(?:and|or|&|und|et|y|и)\s+|[和及]")
_INTRODUCTION = re.compile(rf".*(?:[:：]|\b(?:{'|'.join(LIST_OPENERS)})\b|包括|有)[\s,]*", re.DOTALL)
_TRAILER = re.compile(rf"(?:{'|'.join(LIST_CLOSERS)})\W*|等.*")
_UNSPACED_TRAILER = re.compile(r"(?<=\w{2})(?:等|など|です|である|があ)")
_FEWEST_PIECES = 3
_WINDOW = 2_000  # characters
_FEWEST_IN_WINDOW = 12  # delimiters


def split_lines(outline: Outline, mentions: list[Mention]) -> list[Item] | None:
    """The records, if the seeds stand among others on their lines; None if each line is one record."""
    lines = sorted({mention.line for mention in mentions})
    shares_line = len(lines) < len(mentions)
    if not shares_line and any(line != mention.line for mention in mentions for line in mention.value_lines):
        return None
    for mark in (*_DELIMITERS, None):
        pieces = {line: _pieces(outline, line, mark, mentions) for line in lines}
        if _parts_seeds(outline, pieces, mentions, shares_line):
            labelled = {bool(_label(outline, line, own)) for line, own in pieces.items()}
            for line in _fellow_lines(outline, lines):
                found = _pieces(outline, line, mark, mentions)
                alike = found and bool(_label(outline, line, found)) in labelled
                if alike and (len(found) > 1 or lines[0] < line < lines[-1]) and _is_list(outline, found, mentions):
                    pieces[line] = found
            return [
                Item(*piece, *piece, _label(outline, line, pieces[line]))
                for line in sorted(pieces)
                for piece in pieces[line]
            ]
    return None


def _label(outline: Outline, line: int, pieces: list[Stretch]) -> Stretch | None:
    start = outline.line_starts[line]
    return (start, pieces[0][0]) if pieces[0][0] > start else None


def _parts_seeds(
    outline: Outline, pieces: dict[int, list[Stretch]], mentions: list[Mention], shares_line: bool
) -> bool:
    places = []
    for mention in mentions:
        own = pieces[mention.line]
        at = bisect_left(own, (mention.end, 0)) - 1
        if at < 0 or own[at][0] > mention.start or not mention.end <= own[at][1] <= own[at][0] + _WINDOW:
            return False
        rest = outline.text[own[at][0] : mention.start] + mask_brackets(outline.text[mention.end : own[at][1]])
        spare = len(rest.replace("_", "").split())
        if spare > (8 if mention.value_lines or shares_line else 0):
            return False
        places.append((mention.line, at))
    counts = [len(own) for own in pieces.values()]
    if len(set(places)) < len(places) or max(counts) < _FEWEST_PIECES:
        return False
    if not all(_is_list(outline, own, mentions) for own in pieces.values()):
        return False
    if shares_line:
        return True
    # On separate lines, seeds at one place in their lines are a field of each, unless the lines are long lists.
    introduced = all(_label(outline, line, own) for line, own in pieces.items())
    has_values = any(mention.value_lines for mention in mentions)
    return min(counts) > 7 or (len({at for _, at in places}) > 1 and not has_values and (max(counts) > 4 or introduced))


def _fellow_lines(outline: Outline, lines: list[int]) -> list[int]:
    """Where the seeds are on several lines, the other such lines of the same block, up to a heading."""
    if len(lines) < 2:
        return []
    top = outline.element_at(outline.line_starts[lines[0]], outline.line_ends[lines[-1]])
    before = bisect_left(outline.heading_starts, outline.line_starts[lines[0]])
    after = bisect_left(outline.heading_starts, outline.line_ends[lines[-1]])
    start = max([outline.page.starts[top], *outline.heading_starts[:before][-1:]])
    end = min([outline.page.ends[top], *outline.heading_starts[after:][:1]])

    def place(line: int) -> tuple[int, int]:
        owner = outline.owners[line]
        return outline.paths[owner], int(outline.ordinals[owner]) if outline.page.tags[owner] in ("td", "th") else 0

    places = {place(line) for line in lines}
    return [line for line in outline.lines_in(start, end) if place(line) in places and line not in lines]


def _pieces(outline: Outline, line: int, mark: str | None, mentions: list[Mention]) -> list[Stretch]:
    start, end = outline.line_starts[line], outline.line_ends[line]
    own = [mention for mention in mentions if mention.line == line]
    if mark is None:
        return _element_pieces(outline, start, end, own or mentions)
    if own and end - start > 2 * _WINDOW:
        if not (run := _delimited_run(outline.text, (start, end), own, mark)):
            return [(start, end)]
        start, end = run
    text = outline.text[start:end]
    masked = mask_brackets(text)
    if any(masked[mention.start - start] == "_" != text[mention.start - start] for mention in own):
        start, text = _inside_brackets(masked, text, start, own[0])
        masked = mask_brackets(text)
    for mention in own:
        first, after = max(mention.start - start, 0), min(max(mention.end - start, 0), len(masked))
        masked = masked[:first] + "x" * (after - first) + masked[after:]
    if not _DELIMITERS[mark].search(masked):
        return [(start, start + len(text))]
    first, after = _sentence(masked, [mention.start - start for mention in own])
    seeds = [mention.start - start for mention in own]
    if opening := _INTRODUCTION.match(masked, first, seeds[0] if seeds else masked.find(mark, first) % (after + 1)):
        first = opening.end()
    edges = [first, *(at for found in _DELIMITERS[mark].finditer(masked, first, after) for at in found.span()), after]
    pieces = list(zip(edges[::2], edges[1::2], strict=True))
    if len(pieces) > 2 and all(text[slice(*piece)].lstrip().startswith(ARABIC_AND) for piece in pieces[1:]):
        pieces[1:] = [(text.index(ARABIC_AND, begin) + 1, close) for begin, close in pieces[1:]]
    pieces[-1:] = _last_pieces(masked, pieces[-1])
    tidy = (_trim(outline.text, start + first, start + after) for first, after in pieces)
    return [piece for piece in tidy if piece[0] < piece[1] and not _TRAILER.fullmatch(outline.text, *piece)]


def _delimited_run(text: str, line: Stretch, mentions: list[Mention], mark: str) -> Stretch | None:
    """The part of a long line in which the seeds' list may lie, or None if prose stands between the seeds.

    It grows a window at a time while the delimiter stays frequent, so the rest of the line is never read.
    """

    def is_listing(start: int) -> bool:
        return len(_DELIMITERS[mark].findall(text, max(start, 0), start + _WINDOW)) >= _FEWEST_IN_WINDOW

    first, after = mentions[0].start, mentions[-1].end
    if not all(map(is_listing, range(first, after - _WINDOW, _WINDOW))):
        return None
    while first > line[0] and is_listing(first - _WINDOW):
        first -= _WINDOW
    while after < line[1] and is_listing(after):
        after += _WINDOW
    return max(first - 2 * _WINDOW, line[0]), min(after + 2 * _WINDOW, line[1])


def _inside_brackets(masked: str, text: str, start: int, mention: Mention) -> tuple[int, str]:
    at = mention.start - start
    first, after = len(masked[:at].rstrip("_")), len(masked) - len(masked[at:].lstrip("_"))
    return start + first + 1, text[first + 1 : after - 1]


def _sentence(text: str, seeds: list[int]) -> Stretch:
    if not seeds:
        return 0, len(text)
    stops = sentence_stops(text)
    first = max((stop + 1 for stop in stops if stop < seeds[0]), default=0)
    return first, min((stop for stop in stops if stop > seeds[-1]), default=len(text))


def _is_list(outline: Outline, pieces: list[Stretch], mentions: list[Mention]) -> bool:
    """Prose has commas too, but its pieces are far longer than the seeds'."""
    longest = max(mention.end - mention.start for mention in mentions)
    allowed = 2 * longest + (60 if any(mention.value_lines for mention in mentions) else 25)
    if any(end - start > _WINDOW for start, end in pieces[:-1]):
        return False
    return sum(
        len(mask_brackets(outline.text[start:end]).rstrip("_")) <= allowed for start, end in pieces
    ) >= 0.7 * len(pieces)


def _last_pieces(text: str, piece: Stretch) -> list[Stretch]:
    """ "Mali and Togo" ends a list with two names, but ", and Trinidad and Tobago" with one."""
    start, end = piece
    if trailer := _UNSPACED_TRAILER.search(text, start, end):
        end = trailer.start()
    joint = _CONJUNCTION.search(text, start, end)
    return [(start, joint.start()), (joint.end(), end)] if joint else [(start, end)]


def _trim(text: str, start: int, end: int) -> Stretch:
    piece = text[start:end]
    return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())


def _element_pieces(outline: Outline, start: int, end: int, mentions: list[Mention]) -> list[Stretch]:
    """The line cut before each element that is like the outermost one to hold a seed and no other."""
    page = outline.page
    styles: Counter[tuple[str, str]] = Counter()
    for mention in mentions:
        element = outline.element_at(mention.start, mention.end)
        while outline.blocks[element] != element:
            parent = page.parents[element]
            own_line = outline.line_ends[mention.line] - outline.line_starts[mention.line]
            if outline.blocks[parent] == parent or page.ends[parent] - page.starts[parent] > 0.7 * own_line:
                styles[page.tags[element], page.tags[parent]] += 1
                break
            element = parent
    if sum(styles.values()) < len(mentions):
        return [(start, end)]
    inside = outline.elements_in(start, end)
    cuts = [
        page.starts[at]
        for at in inside
        if (page.tags[at], page.tags[page.parents[at]]) in styles and page.ends[at] > page.starts[at]
    ]
    pieces = [_trim(outline.text, *piece) for piece in pairwise([*cuts, end])]
    return [piece for piece in pieces if piece[0] < piece[1]] or [(start, end)]
