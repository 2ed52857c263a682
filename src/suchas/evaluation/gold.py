"""Score a ranked result against a list of the true members."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from suchas.errors import SuchasError
from suchas.evaluation.metrics import average_precision, precision_at_ranks
from suchas.model import ACCEPTED, Entity, Seed
from suchas.text.cells import split_values
from suchas.text.names import natural_order, same_name, strip_qualifier
from suchas.text.values import same_value
from suchas.userfiles.seeds import SeedLike, as_seed, distinct, name_key

RANKS = (5, 10, 20, 50, 100, 200, 500, 1_000, 5_000, 10_000)


@dataclass(frozen=True)
class AtRank:
    """The scores of the first `rank` entities."""

    rank: int
    precision: float
    recall: float
    attribute_precision: float | None  # of the right entities' values that the gold list can judge, if there are any

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


@dataclass(frozen=True)
class GoldScores:
    returned: int
    wanted: int
    average_precision: float
    coverage: float  # the share of the members that are returned at any rank
    at: tuple[AtRank, ...]
    accepted: AtRank  # where the result's own scores end the set
    missed: tuple[str, ...]
    wrong: tuple[str, ...]  # the accepted entities that are no members
    precisions: tuple[float, ...] = field(repr=False)  # at every rank

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "precisions"}


def score_against(
    entities: Iterable[Entity], gold: Iterable[SeedLike], ranks: Sequence[int] | None = None
) -> GoldScores:
    """Score a `Result`. Its seeds count neither way, and a member that comes twice is wrong the second time.

    By default the scores are given at some round ranks that the result reaches, and at its end.
    """
    members, entities = distinct(map(as_seed, gold)), list(entities)
    matches = _match(entities, members)
    given = {match for entity, match in zip(entities, matches, strict=True) if entity.seed and match is not None}
    if (wanted := len(members) - len(given)) == 0:
        raise SuchasError("The gold list holds no names but the seeds. List all the true members of the set in it.")
    if ranks and min(ranks) < 1:
        raise SuchasError(f"Ranks count from 1, so there is no score at {min(ranks)}.")
    judged: list[tuple[Entity, Seed | None]] = []
    seen = set(given)
    for entity, match in zip(entities, matches, strict=True):
        if not entity.seed:
            judged.append((entity, None if match is None or match in seen else members[match]))
            seen.add(-1 if match is None else match)
    hits = np.array([member is not None for _, member in judged], bool)
    values = np.array([_values_right(entity, member) for entity, member in judged], np.int64).reshape(-1, 2)

    def at(rank: int) -> AtRank:
        found, (right, checked) = int(hits[:rank].sum()), values[:rank].sum(axis=0).tolist()
        return AtRank(rank, found / max(rank, 1), found / wanted, right / checked if checked else None)

    accepted = [(entity, member) for entity, member in judged if entity.score >= ACCEPTED]
    ranks = ranks or [rank for rank in (*RANKS, len(hits)) if 0 < rank <= len(hits)]
    return GoldScores(
        returned=len(hits),
        wanted=wanted,
        average_precision=average_precision(hits, wanted),
        coverage=int(hits.sum()) / wanted,
        at=tuple(map(at, sorted(set(ranks)))),
        accepted=at(len(accepted)),
        missed=tuple(member.name for n, member in enumerate(members) if n not in seen),
        wrong=tuple(entity.name for entity, member in accepted if member is None),
        precisions=tuple(precision_at_ranks(hits).tolist()),
    )


def _match(entities: Sequence[Entity], members: Sequence[Seed]) -> list[int | None]:
    """The member that each entity names: by any spelling, or else without brackets and in the natural order."""
    exact = {name_key(alias): n for n, member in enumerate(members) for alias in member.aliases}
    exact |= {name_key(member.name): n for n, member in enumerate(members)}
    loose = defaultdict(list)
    for n, member in enumerate(members):
        loose[_bare(member.name)].append(n)

    def match(entity: Entity) -> int | None:
        spelled = [exact[name] for name in map(name_key, (entity.name, *entity.aliases)) if name in exact]
        alike = [n for n in loose.get(_bare(entity.name), ()) if same_name(entity.name, members[n].name)]
        return spelled[0] if spelled else alike[0] if len(alike) == 1 else None

    return list(map(match, entities))


def _bare(name: str) -> str:
    return name_key(natural_order(strip_qualifier(name)))


def _values_right(entity: Entity, member: Seed | None) -> tuple[int, int]:
    """How many of an entity's values are right, of those that its member has a value for (Bing et al. 2013, 6.3)."""
    truths = {name_key(column): texts for column, texts in member.attributes.items() if texts} if member else {}
    verdicts = [
        any(same_value(said, part) for text in truth for part in (text, *split_values(text)) for said in spellings)
        for column in entity.attributes
        if (truth := truths.get(name_key(column)))
        for spellings in ((value.value, value.text) for value in entity.cell(column))
    ]
    return sum(verdicts), len(verdicts)
