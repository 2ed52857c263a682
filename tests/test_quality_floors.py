"""Floors under the default ranker, on a generated corpus. A ranker whose trees are all one constant fails each."""

from statistics import mean

import pytest
from world import make_world

import suchas

WORLD = make_world()
# The classes by what they are about, and the least mean average precision and mean F1 at the cut-off.
FLOORS = {
    "listed": ({"Orlan Prize winners": WORLD.laureates}, 0.85, 0.82),
    "scattered": ({"members of the Ashgrove Circle": WORLD.circle}, 0.75, 0.6),
    "open": ({"painters": WORLD.callings["painter"], "physicists": WORLD.callings["physicist"]}, 0.55, 0.3),
}


@pytest.fixture(scope="module")
def sources():
    assert len(WORLD.documents) > 1000
    return suchas.open_sources(WORLD.documents)


def measure(sources, about, members, seeds):
    """The average precision of one answer, and its F1 at the cut-off."""
    wanted = set(members) - set(seeds)
    rows = [row for row in suchas.expand(seeds, sources=sources, about=about, top=2 * len(members)) if not row.seed]
    ranks = [rank for rank, row in enumerate(rows, 1) if row.name in wanted]
    accepted = {row.name for row in rows if row.score >= 0.5}
    average_precision = sum(found / rank for found, rank in enumerate(ranks, 1)) / len(wanted)
    return average_precision, 2 * len(accepted & wanted) / (len(accepted) + len(wanted))


@pytest.mark.parametrize("kind", FLOORS)
def test_a_kind_of_class_stays_above_its_floors(sources, kind):
    classes, least_average_precision, least_f1 = FLOORS[kind]
    answers = [
        measure(sources, about, members, members[first : first + 3])
        for about, members in classes.items()
        for first in (0, 3, 6, 9)
    ]
    average_precision, f1 = map(mean, zip(*answers, strict=True))
    assert average_precision >= least_average_precision, answers
    assert f1 >= least_f1, answers
