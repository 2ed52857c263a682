"""Lists that run along a line: names parted by commas or other marks, or one link after another."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from itertools import pairwise

from suchas.extractors.records.characters import ARABIC_AND
from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Item, Mention, Stretch
from suchas.extractors.records.text_shape import shape_distance, text_shapes
from suchas.text.cells import mask_brackets
from suchas.text.sentences import reads_as_sentence, sentence_stops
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
_LABEL = re.compile(r"[^:：]{1,40}(?:: |：)(?=\S)")
_NOTE = re.compile(r",| \(")
_STRONG = (";", "•")  # a piece between two of these may have commas and fields of its own
_FIRST_AND_REST = slice(1), slice(1, None)
_SAME_SHAPE = 0.25
_FEWEST_PIECES = 3
_MOST_FIELDS = 7  # of one record on a line
_WINDOW = 2_000  # characters
_FEWEST_IN_WINDOW = 12  # delimiters


def split_lines(outline: Outline, mentions: list[Mention]) -> list[Item] | None:
    """The records, if the seeds stand among others on their lines; None if each line is one record."""
    lines = sorted({mention.line for mention in mentions})
    shares_line, has_values = len(lines) < len(mentions), any(mention.value_lines for mention in mentions)
    if not shares_line and any(line != mention.line for mention in mentions for line in mention.value_lines):
        return None
    for mark in (*_DELIMITERS, None):
        pieces = {line: _pieces(outline, line, mark, mentions) for line in lines}
        places = _places(outline, pieces, mentions, 8 if shares_line or mark in _STRONG else 0)
        if not places or max(map(len, pieces.values())) < (2 if mark in _STRONG else _FEWEST_PIECES):
            continue
        if not shares_line and has_values and min(map(len, pieces.values())) <= _MOST_FIELDS:
            continue
        seeded, pieces = list(pieces.values()), pieces | _fellow_pieces(outline, pieces, mark, mentions)
        if max(map(len, pieces.values())) < _FEWEST_PIECES:
            continue
        if shares_line or _are_lists(outline, seeded, pieces, places, mentions):
            return [
                Item(*piece, *piece, _label(outline, line, pieces[line]))
                for line in sorted(pieces)
                for piece in pieces[line]
            ]
    return None


def _label(outline: Outline, line: int, pieces: list[Stretch]) -> Stretch | None:
    start = outline.line_starts[line]
    return (start, pieces[0][0]) if pieces[0][0] > start else None


def _places(outline: Outline, pieces: dict[int, list[Stretch]], mentions: list[Mention], spare: int) -> list[int]:
    """Which piece of its line each seed is, if each has one to itself with at most `spare` other words."""
    places = []
    for mention in mentions:
        own = pieces[mention.line]
        at = bisect_left(own, (mention.end, 0)) - 1
        if at < 0 or own[at][0] > mention.start or not mention.end <= own[at][1] <= own[at][0] + _WINDOW:
            return []
        rest = outline.text[own[at][0] : mention.start] + mask_brackets(outline.text[mention.end : own[at][1]])
        if len(rest.replace("_", "").split()) > (8 if mention.value_lines else spare):
            return []
        places.append((mention.line, at))
    if len(set(places)) < len(places) or not all(_is_list(outline, own, mentions) for own in pieces.values()):
        return []
    return [at for _, at in places]


def _are_lists(
    outline: Outline,
    seeded: list[list[Stretch]],
    pieces: dict[int, list[Stretch]],
    places: list[int],
    mentions: list[Mention],
) -> bool:
    """With the seeds on separate lines, whether each line lists several names, and not one name and its fields."""
    counts = list(map(len, seeded))
    if min(counts) > _MOST_FIELDS:
        return True
    introduced = all(_label(outline, mention.line, pieces[mention.line]) for mention in mentions)
    if len(set(places)) > 1 and (max(counts) > 4 or (introduced and max(counts) >= _FEWEST_PIECES)):
        return True
    # Fields differ in shape from the name before them, recur from line to line, and are about as many in each.
    firsts, rest = (
        [_NOTE.split(outline.text[slice(*one)], 1)[0] for own in pieces.values() for one in own[part]]
        for part in _FIRST_AND_REST
    )
    sizes = list(map(len, pieces.values()))
    if max(sizes) - min(sizes) < 3 or len(rest) < len(firsts) * (2 - introduced) or len(set(rest)) < 0.95 * len(rest):
        return False
    return shape_distance(text_shapes(firsts), text_shapes(rest)) < _SAME_SHAPE


def _fellow_pieces(
    outline: Outline, seeded: dict[int, list[Stretch]], mark: str | None, mentions: list[Mention]
) -> dict[int, list[Stretch]]:
    """The other lines of the list. One with a single name must stand between the seeds' or have a label as they do."""
    lines, found = list(seeded), {}
    labelled = {bool(_label(outline, line, own)) for line, own in seeded.items()}
    for line in _fellow_lines(outline, lines):
        own = _pieces(outline, line, mark, mentions)
        if own and bool(_label(outline, line, own)) in labelled and _is_list(outline, own, mentions):
            is_marked = labelled == {True} and not reads_as_sentence(outline.line_text(line))
            if len(own) > 1 or lines[0] < line < lines[-1] or is_marked:
                found[line] = own
    return found


def _fellow_lines(outline: Outline, lines: list[int]) -> list[int]:
    """Where the seeds are on several lines, the like lines of their block, up to a heading above any between them."""
    if len(lines) < 2:
        return []
    top = outline.element_at(outline.line_starts[lines[0]], outline.line_ends[lines[-1]])
    before = bisect_left(outline.heading_starts, outline.line_starts[lines[0]])
    after = bisect_left(outline.heading_starts, outline.line_ends[lines[-1]])
    crossed = min(map(outline.rank, outline.headings[before:after]), default=7)
    stops = [outline.page.starts[heading] for heading in outline.headings if outline.rank(heading) < crossed]
    start = max([outline.page.starts[top], *(stop for stop in stops if stop < outline.line_starts[lines[0]])])
    end = min([outline.page.ends[top], *(stop for stop in stops if stop >= outline.line_ends[lines[-1]])])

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
    if own and masked[at := own[0].start - start] == "_" != text[at]:  # the list is inside the brackets
        first, after = len(masked[:at].rstrip("_")) + 1, len(masked) - len(masked[at:].lstrip("_")) - 1
        start, text, masked = start + first, text[first:after], mask_brackets(text[first:after])
    for mention in own:
        first, after = max(mention.start - start, 0), min(max(mention.end - start, 0), len(masked))
        masked = masked[:first] + "x" * (after - first) + masked[after:]
    if not _DELIMITERS[mark].search(masked):
        label = _LABEL.match(masked)
        return [(start + (label.end() if label else 0), start + len(text))]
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
