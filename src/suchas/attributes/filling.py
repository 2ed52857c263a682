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
from suchas.attributes.routes.windows import ranks
from suchas.index.read.corpus import Corpus

_WORTH_SHOWING = 0.15  # the chance that a value needs, to be listed as a rival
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
    found, member, best = reading.candidates, pooled.member, pooled.best
    given, chance = reading.given[best], _by_sites(pooled, chance)
    rank = ranks(member, chance + given)
    leader = np.zeros(len(reading.accepted), np.int64)
    leader[member[rank == 0]] = np.flatnonzero(rank == 0)
    leader = leader[member]
    # A second value stands beside the first if one page gives both. Otherwise it is right only if the first is not.
    docs = [set(reading.docs[places].tolist()) for places in pooled.places]
    beside = np.array([not docs[n].isdisjoint(docs[first]) for n, first in enumerate(leader.tolist())], bool)
    weight = np.where(beside | given[leader], chance, chance * (1 - chance[leader])).clip(0, 0.99).round(3)
    # Of two spellings of one value, the likelier speaks for both.
    one, other = pooled.alike
    outspelt = highest(one, rank[other] < rank[one], len(member)) > 0
    witness = Witness(id(corpus), id(corpus))
    for n in np.flatnonzero(((chance >= _WORTH_SHOWING) | given) & ~outspelt).tolist():
        sites = corpus.doc_sites[reading.docs[pooled.places[n]]].tolist() if len(pooled.places[n]) > 2 else [0, 1]
        order = sorted(range(len(pooled.places[n])), key=lambda k: sites[k] in sites[:k])[:_MOST_PLACES]
        first, *more = (
            Span(corpus.texts, int(found.first[at]), int(found.quoted[at]))
            for at in (pooled.places[n][k] for k in order)
        )
        yield Claim(
            int(member[n]), reading.heading, pooled.texts[n], float(weight[n]), witness, first, more=tuple(more)
        )


def _by_sites(pooled: Pooled, chance: np.ndarray) -> np.ndarray:
    """A value that more sites give, and with more strength, takes the place of the model's first.

    The model cannot learn this, since nearly all that it is trained on is one site.
    """
    member, features = pooled.member, pooled.features
    first, other = (np.flatnonzero(ranks(member, scores) == 0) for scores in (chance, features["votes.by_site"]))
    outvoted = features["votes.sites"][other] > np.maximum(features["votes.sites"][first], 1)
    first, other, chance = first[outvoted], other[outvoted], chance.copy()
    chance[first], chance[other] = chance[other], chance[first]
    return chance
