"""Fill the columns that are asked for from a corpus: read each by every route, judge the values, and claim them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from suchas.arrays.ragged import highest
from suchas.attributes.claims import Claim, Span, Witness
from suchas.attributes.model import shipped_model
from suchas.attributes.model.pooling import Pooled
from suchas.attributes.routes.members import Members
from suchas.attributes.routes.reading import Reading, read_column
from suchas.attributes.routes.shapes import Kind
from suchas.attributes.routes.windows import ranks
from suchas.attributes.voting import ASSERTED
from suchas.index.read.corpus import Corpus

_WORTH_SHOWING = 0.15  # the chance that a value needs, to be listed as a rival
_OUTVOTING = 0.8  # the most chance that a value has by outvoting the model's first
_MOST_PLACES = 3  # quoted for one value


def asked_claims(members: Members, headings: Iterable[str]) -> list[Claim]:
    """What the corpus says under each heading. A claim's weight is the model's chance that it is right."""
    claims: list[Claim] = []
    for heading in headings:
        _, reading = read_column(members, heading)
        if len(reading.candidates):
            claims += _claims(members.corpus, reading, *shipped_model().judge(members.corpus, reading))
    return claims


def _claims(corpus: Corpus, reading: Reading, pooled: Pooled, chance: np.ndarray) -> Iterator[Claim]:
    found, given, chance = reading.candidates, reading.given[pooled.best], _by_sites(pooled, chance)
    # Of two spellings of one value, the likelier and better attested speaks for both.
    one, other = pooled.alike
    rank = ranks(pooled.member, chance**3 * (1 + np.log1p(pooled.features["votes.strength"])) + 100 * given)
    outspelt = highest(one, rank[other] < rank[one], len(rank)) > 0
    weights = _weights(reading, pooled, chance * ~outspelt, given)
    witness = Witness(id(corpus), id(corpus))
    for n in np.flatnonzero(((chance >= _WORTH_SHOWING) | given) & ~outspelt).tolist():
        places = pooled.places[n]
        if len(places) > _MOST_PLACES:  # one from each site before a second from any
            sites = corpus.doc_sites[reading.docs[places]].tolist()
            places = [places[k] for k in sorted(range(len(places)), key=lambda k: sites.index(sites[k]) < k)]
        first, *more = (Span(corpus.texts, int(found.first[at]), int(found.quoted[at])) for at in places[:_MOST_PLACES])
        yield Claim(
            int(pooled.member[n]), reading.heading, pooled.texts[n], weights[n], witness, first, "", tuple(more)
        )


def _weights(reading: Reading, pooled: Pooled, chance: np.ndarray, given: np.ndarray) -> list[float]:
    """A value stands beside its member's first if one cell or sentence gives both, or for dates if one page does.

    Otherwise it is right only if the first is not, and two that are both likely blank the cell.
    """
    leaders = np.flatnonzero(ranks(pooled.member, chance + given) == 0)
    leader = leaders[np.searchsorted(pooled.member[leaders], pooled.member)]
    is_dated = reading.kind in (Kind.YEAR, Kind.DATE)
    where = reading.docs if is_dated else reading.candidates.scope
    places = [set(where[some].tolist()) for some in pooled.places]
    beside = np.array([not places[n].isdisjoint(places[first]) for n, first in enumerate(leader.tolist())], bool)
    weights = np.where(beside | given[leader], chance, chance * (1 - chance[leader]))
    opposed = highest(leader, chance * ~beside * (chance >= ASSERTED) * (not is_dated), len(chance))[leader]
    return (weights / np.maximum(chance[leader] + opposed * ~given[leader], 1)).clip(0, 0.99).round(3).tolist()


def _by_sites(pooled: Pooled, chance: np.ndarray) -> np.ndarray:
    """A value that more sites give, surely and with more strength, takes the place of the model's first.

    The model cannot learn this, since nearly all that it is trained on is one site.
    """
    member, features = pooled.member, pooled.features
    first, other = (np.flatnonzero(ranks(member, scores) == 0) for scores in (chance, features["votes.by_site"]))
    outvoted = features["votes.sites"][other] > np.maximum(features["votes.sites"][first], 1)
    outvoted &= np.minimum(features["chance.second"], features["peers.best.rate.max"])[other] >= ASSERTED
    first, other, chance = first[outvoted], other[outvoted], chance.copy()
    chance[first], chance[other] = chance[other], np.clip(chance[first] + chance[other], 0, _OUTVOTING)
    return chance
