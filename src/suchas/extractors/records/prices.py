"""Read prices as the seeds give them: whole where the markup parts them, and alone where an old one stands beside."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from suchas.extractors.records.region import Stretch
from suchas.markup.page import GAP, Page, one_line, read_page
from suchas.markup.repairs import CURRENCY

_DECIMAL = re.compile(r"(\d(?:[\d.,]*\d)?)([.,])(\d\d)(?!\d)")
_JOINT = r"(?:[\s.,€$£]|&nbsp;)*+(?:<[^<>]*>(?:[\s.,€$£]|&nbsp;)*+){1,6}"
_TAG = re.compile(r"<[^<>]*>")
_POINT = "\ue000"  # of the private use area
_MOST_VALUES = 20
_FIGURE = r"\d(?:[\d.,]*\d)?"
PRICE = re.compile(rf"{CURRENCY} ?{_FIGURE}|(?<![\d.,])(?:{_FIGURE} ?{CURRENCY}|\d[\d.,]*[.,]\d\d(?![\d%.,]))")
_OFFER = re.compile(r"(?:was|now|only|sale|rrp|msrp|list|reg(?:ular)?|price|\W)*", re.IGNORECASE)
_SAVING = re.compile(r"\W*(?:(?:you )?save |-?\d+ ?%)", re.IGNORECASE)


def read_with_whole_prices(html: str, values: Iterable[str]) -> Page:
    """The page. If markup stands for the decimal mark of one of `values`, it does so wherever it parts two figures."""
    page = read_page(html)
    for amount in list(filter(None, map(_DECIMAL.search, values)))[:_MOST_VALUES]:
        whole, mark, cents = amount.groups()
        if amount[0] not in page.text and (found := re.search(f"{re.escape(whole)}({_JOINT}){cents}(?!\\d)", html)):
            tags, source = "".join(_TAG.findall(found[1])), one_line(_TAG.sub("", found[1]).replace("&nbsp;", " "))
            joint = re.compile(rf"(?<=\d){re.escape(found[1])}(\d\d)(?!\d)")
            page = read_page(joint.sub(_POINT + r"\1" + tags.replace("\\", r"\\"), html.replace(_POINT, "")))
            points = {point.start(): source for point in re.finditer(_POINT, page.text)}
            return replace(page, text=page.text.replace(_POINT, mark), points=page.points | points)
    return page


def are_prices(examples: Sequence[Sequence[str]]) -> bool:
    return bool(examples) and all(len(own) == 1 and PRICE.fullmatch(own[0]) for own in examples)


def price_to_pay(text: str, cell: Stretch) -> Stretch:
    """The lowest price of an offer such as "Was $20, now $15. Save $5". A range, or any other text, stays whole."""
    start, end = cell
    if PRICE.fullmatch(text, start, end):
        return cell
    saving = next(
        (found for price in PRICE.finditer(text, *cell) if (found := _SAVING.match(text, price.end(), end))), None
    )
    end = saving.start() if saving else end
    prices, words = list(PRICE.finditer(text, start, end)), PRICE.sub("", text[start:end])
    is_offer = saving or GAP in words or (len(prices) == 2 and not re.search("[-–—/]", words))
    if not prices or not is_offer or not _OFFER.fullmatch(words):
        return cell
    return min(prices, key=lambda price: int(re.sub(r"\D", "", re.sub(r"[.,]\d\d\b", "", price[0]))[:18])).span()
