"""Read a PDF's letters with PDFium, and join them into fragments: runs of text on one line with no wide gap."""

from __future__ import annotations

import ctypes
import re
import threading
import zlib
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import pypdfium2
from pypdfium2 import raw as pdfium

from suchas import limits
from suchas.errors import LimitError, SuchasError
from suchas.sources.formats.office import DAMAGED, ENCRYPTED

RAISED, LOWERED = "\x01", "\x02"
"""Stand round a superscript, which is most often a footnote mark and must not become a number's last digit."""

# Gaps between letters, as shares of the line's height.
_KERNING = 0.12  # no more than this stands between the letters of a word
_LIGATURE_GAP = 0.17  # but for a ligature, whose box is tight
_TEX_SPACE = 0.45
_WORD_SPACE = 0.7  # no more than this between words, unless the line is justified
_TEX_COLUMN = 1.1  # TeX draws a whole row in one run, with at least this between its cells
_STRETCHED_SPACE = 1.5

_BULLET_POINTS = 7  # the size of the largest bullet
_SAMPLE = 600  # letters that show how a page is written

_Letter = tuple[int, str, float, float, float, float]  # its index, itself, and its left, top, right and bottom

_SCANNED = "is scanned and has no text layer; run OCR on it first"
_UNMAPPED = "has a font that does not say which letters it draws; run OCR on it first"
_NO_LETTER = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
_STREAM = re.compile(rb"(?<!end)stream\r?\n(?=[\x08-\x78])")
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe for threads


@dataclass(slots=True)
class Fragment:
    """A run of text on one line. Measures are in points, from the top left corner of the page as it is shown."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    has_bullet: bool = False  # one that is drawn as a shape, as browsers draw them

    @property
    def height(self) -> float:
        return self.bottom - self.top


@dataclass(slots=True)
class PdfPage:
    number: int
    height: float = 0.0
    fragments: list[Fragment] = field(default_factory=list)  # in the order in which they are drawn
    problem: str = ""  # why the page could not be read


def read_pages(data: bytes) -> tuple[str, list[PdfPage]]:
    """The document's title, and its pages."""
    _refuse_bomb(data)
    with _ONE_AT_A_TIME:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            is_locked = getattr(error, "err_code", None) in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
            raise SuchasError(ENCRYPTED if is_locked else DAMAGED) from error
        with closing(document):
            if len(document) > limits.PDF_PAGES:
                raise LimitError(f"it has more than the limit of {limits.PDF_PAGES:,} pages; split it")
            pages, size = [], 0
            for index in range(len(document)):
                pages.append(_read_page(document, index))
                size += sum(len(fragment.text) for fragment in pages[-1].fragments)
                if size > limits.PAGE_BYTES:
                    raise LimitError(f"its text is larger than the limit of {limits.PAGE_BYTES // limits.MB} MB")
            title = ""
            with suppress(UnicodeError):
                title = document.get_metadata_value("Title")
            return title, pages


def _refuse_bomb(data: bytes) -> None:
    """Raise if a stream unpacks past the limit. PDFium would unpack it whole, however large it grows."""
    view, total = memoryview(data), 0
    for stream in _STREAM.finditer(data):
        inflater, size = zlib.decompressobj(), 0
        with suppress(zlib.error):
            for start in range(stream.end(), len(data), 1 << 14):
                size += len(inflater.decompress(view[start : start + (1 << 14)]))
                if size > limits.USER_FILE_BYTES or total + size > limits.UNPACKED_BYTES:
                    raise LimitError(f"it unpacks to more than the limit of {limits.USER_FILE_BYTES // limits.MB} MB")
                if inflater.eof:
                    break
        total += size


def _read_page(document: pypdfium2.PdfDocument, index: int) -> PdfPage:
    try:
        with closing(document[index]) as page, closing(page.get_textpage()) as text:
            fragments = list(_fragments(text, page))
            letters = "".join(fragment.text for fragment in fragments)
            if len(_NO_LETTER.findall(letters.replace(RAISED, "").replace(LOWERED, ""))) > len(letters) / 4:
                return PdfPage(index + 1, problem=_UNMAPPED)
            # A scanner's stamp or a page number may be all the text that a scanned page has.
            if len(letters) < 50 and any(
                _is_large(each, page) for each in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE])
            ):
                return PdfPage(index + 1, problem=_SCANNED)
            _mark_bullets(fragments, page)
            return PdfPage(index + 1, page.get_height(), fragments)
    except pypdfium2.PdfiumError:
        return PdfPage(index + 1, problem="is damaged")


def _mark_bullets(fragments: list[Fragment], page: pypdfium2.PdfPage) -> None:
    if page.get_rotation():
        return
    x0, _, _, y1 = page.get_bbox()
    bounds = [ctypes.c_float() for _ in range(4)]
    by_top = sorted(fragments, key=lambda fragment: fragment.top)
    for index in range(pdfium.FPDFPage_CountObjects(page.raw)):
        shape = pdfium.FPDFPage_GetObject(page.raw, index)
        if pdfium.FPDFPageObj_GetType(shape) != pdfium.FPDF_PAGEOBJ_PATH:
            continue
        pdfium.FPDFPageObj_GetBounds(shape, *bounds)
        left, bottom, right, top = (each.value for each in bounds)
        if 1.5 < right - left < _BULLET_POINTS and abs(right - left - (top - bottom)) < 0.5:
            middle = y1 - (top + bottom) / 2
            first, last = (bisect(by_top, y, key=lambda each: each.top) for y in (middle - 3 * _BULLET_POINTS, middle))
            for fragment in by_top[first:last]:
                fragment.has_bullet |= middle < fragment.bottom and 0 < fragment.left - (right - x0) < fragment.height


def _is_large(image: pypdfium2.PdfObject, page: pypdfium2.PdfPage) -> bool:
    left, bottom, right, top = image.get_bounds()
    return (right - left) * (top - bottom) > page.get_width() * page.get_height() / 10


class _Order:
    """The order in which a page draws its runs of text. It is looked up only if it is needed."""

    def __init__(self, text: pypdfium2.PdfTextPage, page: pypdfium2.PdfPage) -> None:
        self._text, self._page = text, page

    def distance(self, first: int, second: int) -> int:
        """How many runs later the second letter is drawn than the first: 0 if they are in one run."""
        runs = [_address(pdfium.FPDFText_GetTextObject(self._text.raw, index)) for index in (first, second)]
        return 0 if runs[0] == runs[1] else self._numbers.get(runs[1], 1) - self._numbers.get(runs[0], 0)

    @cached_property
    def _numbers(self) -> dict[int, int]:
        runs = self._runs(self._page.raw, pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject)
        return {run: number for number, run in enumerate(runs)}

    def _runs(self, parent: object, count: Callable[..., int], get: Callable[..., Any]) -> Iterator[int]:
        for index in range(count(parent)):
            kind = pdfium.FPDFPageObj_GetType(child := get(parent, index))
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                yield _address(child)
            elif kind == pdfium.FPDF_PAGEOBJ_FORM:
                yield from self._runs(child, pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject)


def _address(pointer: Any) -> int:
    return ctypes.addressof(pointer.contents) if pointer else 0


def _letters(text: pypdfium2.PdfTextPage, page: pypdfium2.PdfPage, order: _Order) -> Iterator[_Letter]:
    """The letters that are drawn. The spaces that PDFium adds are left out."""
    x0, y0, x1, y1 = page.get_bbox()
    rotation, handle, box = page.get_rotation(), text.raw, pdfium.FS_RECTF()
    pointer, code_at, box_at = ctypes.byref(box), pdfium.FPDFText_GetUnicode, pdfium.FPDFText_GetLooseCharBox
    previous = 0
    for index in range(text.count_chars()):
        code = code_at(handle, index)
        if code in (10, 13) or (code == 32 and pdfium.FPDFText_IsGenerated(handle, index)):
            continue
        # PDFium passes over a run that is only a space, as Chromium draws them, and guesses at a break of its own.
        if index > previous + 1 and order.distance(previous, index) in (2, 3):
            yield index, " ", 0.0, 0.0, 0.0, 0.0
        previous = index
        box_at(handle, index, pointer)
        # PDFium gives a hyphen at a line's end as 2.
        letter = "-" if code == 2 else chr(code) if 2 < code < 0x110000 else "\ufffd"
        if rotation == 0:
            yield index, letter, box.left - x0, y1 - box.top, box.right - x0, y1 - box.bottom
        elif rotation == 90:
            yield index, letter, box.bottom - y0, box.left - x0, box.top - y0, box.right - x0
        elif rotation == 180:
            yield index, letter, x1 - box.right, box.bottom - y0, x1 - box.left, box.top - y0
        else:
            yield index, letter, y1 - box.top, x1 - box.right, y1 - box.bottom, x1 - box.left


def _draws_spaces(letters: Sequence[_Letter], order: _Order) -> bool:
    """Whether the page parts its words by spaces, rather than by gaps inside a run."""
    drawn = gaps = 0
    for first, second in pairwise(letters[:_SAMPLE]):
        drawn += second[1] == " "
        if (
            " " not in (first[1], second[1])
            and 0.2 < (second[2] - first[4]) / max(first[5] - first[3], 1) < _WORD_SPACE
        ):
            gaps += not order.distance(first[0], second[0])
    return gaps <= drawn / 2


def _fragments(text: pypdfium2.PdfTextPage, page: pypdfium2.PdfPage) -> Iterator[Fragment]:
    """A page's fragments. Where spaces are drawn, as by all but TeX, even a narrow gap without one ends a fragment."""

    order = _Order(text, page)
    letters = list(_letters(text, page, order))
    draws_spaces = _draws_spaces(letters, order)
    current = Fragment("", 0, 0, 0, 0)
    parts: list[str] = []
    previous = spaces = 0
    is_raised = False
    for index, letter, left, top, right, bottom in letters:
        if letter.isspace():
            spaces += 1
            continue
        height = current.bottom - current.top
        gap = max(left - current.right, current.left - right)  # right-to-left scripts grow leftwards
        joins = bool(parts) and min(bottom, current.bottom) - max(top, current.top) > 0.4 * min(height, bottom - top)
        if (
            joins
            and left < current.right - 2 * height
            and letter.isascii()
            and parts[-1].isascii()
            and right > current.left
        ):
            joins = False  # drawn over the fragment, as the text of a row that is too low for it is
        elif joins and gap > _KERNING * max(height, bottom - top):
            if spaces > 1 or gap > _STRETCHED_SPACE * height:
                joins = gap < _WORD_SPACE * height
            elif gap > _WORD_SPACE * height:
                may_be_space = spaces or (not draws_spaces and gap < _TEX_COLUMN * height)
                joins, spaces = bool(may_be_space) and not order.distance(previous, index), 1
            elif not spaces:
                size = max(height, bottom - top)
                widest = _LIGATURE_GAP if draws_spaces else _TEX_SPACE
                joins = gap < widest * size or not order.distance(previous, index)
                spaces = gap > (0.2 if draws_spaces else 0.13) * size
        if joins:
            raised = bottom < current.bottom - 0.25 * height and bottom - top < 0.95 * height
            if is_raised and not raised:
                parts.append(LOWERED)
            if spaces:
                parts.append(" ")
            if raised and not is_raised:
                parts.append(RAISED)
            is_raised = raised
            current.left, current.right = min(current.left, left), max(current.right, right)
            # The line may have begun with a bullet, a ligature or an accent that makes a capital taller.
            if bottom - top > height * 1.2 or (len(parts) == 1 and not parts[0].isascii() and not raised):
                current.top, current.bottom = top, bottom
        else:
            if parts:
                yield _finished(current, parts, is_raised)
            current, parts, is_raised = Fragment("", left, top, right, bottom), [], False
        parts.append(letter)
        previous, spaces = index, 0
    if parts:
        yield _finished(current, parts, is_raised)


def _finished(fragment: Fragment, parts: list[str], is_raised: bool) -> Fragment:
    text = "".join(parts) + LOWERED * is_raised
    if not text.isascii():  # PDFium counts in UTF-16
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    fragment.text = text
    return fragment
