"""The fields that the record extractor read, as claims."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.attributes.claims import Claim, Witness
from suchas.attributes.discovery.titles import ROWS_PER_MEMBER, Topicality, title_in_address
from suchas.index.analyse.layout import label_hash
from suchas.model import ACCEPTED, Evidence, Record, RecordSet
from suchas.query.search import Search
from suchas.sources.sites import site_of
from suchas.steps import Member
from suchas.text.folding import key

_NO_LISTS = np.zeros(0, np.int64)
_BEST_REGION = 0.9
_LATER_REGION = 0.5  # of the same page, about a cell that a better region has filled


def record_claims(
    record_sets: Sequence[RecordSet],
    members: Sequence[Member],
    search: Search | None = None,
    lists: np.ndarray = _NO_LISTS,
) -> list[Claim]:
    """Every field of every record that names a member. A page's regions come best first.

    Given the `search` that chose the pages and its trusted `lists`, it marks those about something else.
    """
    if not any(record.fields for found in record_sets for record in found.records):
        return []
    roll, topicality = _Roll(members), search and Topicality(search, lists)
    claims = []
    filled: dict[str, dict[tuple[int, str], int]] = {}
    for number, found in enumerate(record_sets):
        named = [(n, record) for record in found.records if record.fields and (n := roll.find(record)) is not None]
        sure = [(n, record) for n, record in named if members[n].score >= ACCEPTED] or named
        digresses = search is not None and len(sure) > ROWS_PER_MEMBER * len({n for n, _ in sure})
        if topicality and not digresses:
            labels = {label for _, record in sure for label in record.fields}
            *above, title = found.context.split(" | ", 2)
            if len(above) < 2:  # it may be a heading, on a page with no title
                title = title_in_address(found.source) or title
            digresses = not topicality.holds(title, "".join(above[:1]), labels, labels)
        # Negative, to keep clear of the corpus's origins.
        witness = Witness(label_hash(site_of(found.source)), -1 - number, is_record=True, digresses=digresses)
        first_region = filled.setdefault(found.source, {}).setdefault
        for member, record in named:
            for column, fields in record.fields.items():
                weight = _BEST_REGION if first_region((member, column), number) == number else _LATER_REGION
                for field in fields:
                    evidence = Evidence(found.source, field.quote, found.retrieved)
                    claims.append(Claim(member, column, field.text, weight, witness, evidence, field.value))
    return claims


class _Roll:
    """Finds the member that a record names. Most are found by their exact spelling, with no folding."""

    def __init__(self, members: Sequence[Member]) -> None:
        numbered = list(enumerate(members))[::-1]
        self._by_seed = {member.seed: n for n, member in numbered if member.seed is not None}
        self._by_name = {alias: n for n, member in numbered for alias in member.aliases}
        self._by_name |= {member.name: n for n, member in numbered}
        self._by_record = {id(record): n for n, member in numbered for record in member.records}
        self._by_key: dict[str, int] = {}

    def find(self, record: Record) -> int | None:
        if id(record) in self._by_record:
            return self._by_record[id(record)]
        if record.seed is not None and record.seed in self._by_seed:
            return self._by_seed[record.seed]
        if record.name in self._by_name:
            return self._by_name[record.name]
        if not self._by_key:
            self._by_key = {key(name): n for name, n in self._by_name.items()}
        return self._by_key.get(key(record.name)) if key(record.name) else None
