"""The titles before a person's name and the letters after it: "The Rt Hon Dr Jo Day KC MP"."""

from __future__ import annotations

import re

_TITLES = (
    "mr mrs ms mx miss dr prof professor sir dame lord lady hon honourable honorable rt senator sen rep congressman "
    "congresswoman councillor councilor cllr alderman mayor governor judge justice rev reverend fr amb ambassador gen "
    "col capt maj lt eng engr ing mgr mag dott avv dip lic sr sra dra mme herr frau shri smt sushri datuk dato h.e "
    "excellency assoc asst adv med phil rer nat jur"
)
_BEFORE_TITLES = "the right most very his her associate assistant"
_LETTERS = (
    "MP MEP MSP MLA MLC MPP MNA MS TD MdB MdL KC QC SC PC JP OBE MBE CBE KBE DBE CB CMG AC AO AM OAM FRS Esq "
    "MD DO DDS DMD DVM PhD EdD PsyD JD MBA MPH MSc BSc MA RN NP FNP PA-C CPA CFA PE FACS FACP FAAP"
)
_ANY_TITLE = "|".join(map(re.escape, _TITLES.split()))
_PREFIX = rf"(?i:(?:(?:{'|'.join(_BEFORE_TITLES.split())}) ){{0,3}}(?:{_ANY_TITLE})(?:\.-?| |\. |'s? ))+"
_ANY_LETTERS = "|".join(r"\.?".join(letters) for letters in _LETTERS.split())
_OPENING = re.compile(rf"{_PREFIX}(?=[^\W\d])")
_JUST_BEFORE = re.compile(rf"(?<!\w){_PREFIX}$")
_JUST_AFTER = re.compile(rf"(?:,? (?:{_ANY_LETTERS})\b\.?)+")
# After a name that is known to carry letters, any few capitals are more of them. "III" is part of the name.
_CLOSING = re.compile(rf"(?<=[^\WA-Z]|[.IV])(?:,? (?:{_ANY_LETTERS}|(?![IVX]+\b)[A-Z]{{2,5}})\b\.?)+$")
_REACH = 60


def with_honorifics(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen the name `text[start:end]` over the titles and letters beside it."""
    before, after = _JUST_BEFORE.search(text, max(start - _REACH, 0), start), _JUST_AFTER.match(text, end)
    return before.start() if before else start, after.end() if after else end


def without_honorifics(text: str, start: int, end: int, *, titles: bool, letters: bool) -> tuple[int, int]:
    """Narrow `text[start:end]` to the name."""
    if titles and (opening := _OPENING.match(text, start, end)):
        start = opening.end()
    if letters and (closing := _CLOSING.search(text, start, end)):
        end = closing.start()
    return start, end
