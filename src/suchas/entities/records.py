"""From one page's records to rows."""

from __future__ import annotations

from suchas.entities.found import Found
from suchas.entities.occurrences import MOST_EVIDENCE
from suchas.entities.spelling import rank_spellings
from suchas.model import Evidence, Record, RecordSet
from suchas.query.search import Query
from suchas.steps import Member
from suchas.text.folding import key


def from_records(record_set: RecordSet, query: Query) -> list[Found]:
    """One page's list is taken as it stands: two rows are one thing only if they have the same name."""
    things: dict[int | str, list[Record]] = {}
    seeds = {key(record.name): record.seed for record in record_set.records if record.seed is not None}
    for record in record_set.records:
        name = key(record.name) or record.name
        things.setdefault(seeds.get(name, name), []).append(record)
    found = []
    for thing, records in things.items():
        seed = thing if isinstance(thing, int) else None
        name, *aliases = rank_spellings([record.name for record in records])
        if seed is not None:
            name, *aliases = dict.fromkeys([query.seeds[seed].name, name, *aliases])
        score = 1.0 if seed is not None else min(max(record.confidence for record in records), 0.999)
        quotes = dict.fromkeys(record.quote for record in records[:MOST_EVIDENCE])
        evidence = tuple(Evidence(record_set.source, quote, record_set.retrieved) for quote in quotes)
        found.append(Found(Member(name, tuple(aliases), (), score, seed), ("records",), evidence, records[0].link))
    return sorted(found, key=lambda one: (-one.member.score, one.member.seed or 0))
