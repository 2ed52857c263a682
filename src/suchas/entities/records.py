"""From one page's records to rows."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from suchas.entities.found import Found
from suchas.entities.merging import set_names
from suchas.entities.occurrences import MOST_EVIDENCE
from suchas.entities.spelling import rank_spellings, spell_seed
from suchas.model import Evidence, Record, RecordSet, Seed
from suchas.query.search import Query
from suchas.steps import Member
from suchas.text.folding import key
from suchas.text.values import same_value

_MOST_COMPARED = 20


def from_records(record_set: RecordSet, query: Query) -> list[Found]:
    """One page's list is taken as it stands, with a row for each record. See `_rows` for records with one name."""
    namesakes: dict[str, list[Record]] = {}
    for record in record_set.records:
        namesakes.setdefault(key(record.name) or record.name, []).append(record)
    are_one = any(_spans_records(own, query.seeds) for own in namesakes.values() if len(own) > 1)
    rows = [row for own in namesakes.values() for row in ([own] if are_one or len(own) == 1 else _rows(own))]
    if len(namesakes) < len(rows):
        places = {id(record): at for at, record in enumerate(record_set.records)}
        rows.sort(key=lambda row: places[id(row[0])])
    found, own_names = [], set_names(query.about)
    for records in rows:
        seed = next((record.seed for record in records if record.seed is not None), None)
        name, *aliases = rank_spellings([record.name for record in records])
        if seed is not None:
            name, *aliases = spell_seed(query.seeds[seed].name, [name, *aliases])
        elif key(name) in own_names:
            continue
        score = 1.0 if seed is not None else min(max(record.confidence for record in records), 0.999)
        quotes = dict.fromkeys(record.quote for record in records[:MOST_EVIDENCE])
        evidence = tuple(Evidence(record_set.source, quote, record_set.retrieved) for quote in quotes)
        found.append(
            Found(
                Member(name, tuple(aliases), (), score, seed, tuple(records)), ("records",), evidence, records[0].link
            )
        )
    return sorted(found, key=lambda one: (-one.member.score, one.member.seed or 0))


def _spans_records(namesakes: list[Record], seeds: Sequence[Seed]) -> bool:
    """Whether an example gathers its values from several records, and so shows that a repeated name is one thing."""

    def holds(record: Record, attribute: str, value: str) -> bool:
        return any(same_value(field.text, value) for field in record.fields.get(attribute, ()))

    for seed in (seeds[record.seed] for record in namesakes if record.seed is not None):
        for attribute, values in seed.attributes.items():
            holders = [
                {at for at, record in enumerate(namesakes) if holds(record, attribute, value)} for value in values
            ]
            if len(values) > 1 and any(holders) and not set.intersection(*filter(None, holders)):
                return True
    return False


def _rows(namesakes: list[Record]) -> list[list[Record]]:
    """Records with one name are as many rows, but for one that only repeats all or part of another's cells."""
    rows: dict[frozenset[tuple[str, str]], list[Record]] = {}
    for record in sorted(namesakes, key=lambda record: (-len(record.fields), record.seed is None)):
        cells = frozenset((name, field.text) for name, own in record.fields.items() for field in own)
        fuller = next((known for known in islice(rows, _MOST_COMPARED) if cells <= known), cells)
        rows.setdefault(fuller, []).append(record)
    return list(rows.values())
