"""Vote on one cell: which values it holds, and which are rivals."""

from __future__ import annotations

from collections.abc import Sequence
from math import expm1, log1p
from typing import NamedTuple

from suchas.arrays.witnesses import discount
from suchas.attributes.claims import Claim
from suchas.text.folding import words
from suchas.text.values import same_value

ASSERTED = 0.75
"""The score under which a cell stays blank."""

_SUREST = 30.0  # a strength
_MOST_RIVALS = 3
_MOST_CLAIMS = 3  # shown for one value
_COMPANION = 0.6  # the share of the winner's strength that a second value of the same statement needs
_SURE_STATEMENT = 0.75
SITE_DEPENDENCE = 2.2  # the least at which all that one site says counts for less than one and a half


class Verdict(NamedTuple):
    claims: list[Claim]  # the first gives the spelling
    score: float
    rival: bool


def vote(claims: Sequence[Claim]) -> list[Verdict]:
    """The asserted values, best first, and then the rivals."""
    if len(claims) == 1:
        return [Verdict([claims[0]], claims[0].weight, claims[0].weight < ASSERTED)]
    groups = _by_value(claims)
    if all(claim.witness == claims[0].witness for claim in claims):
        verdicts = (Verdict(group, group[0].weight, group[0].weight < ASSERTED) for group in groups)
        return sorted(verdicts, key=lambda verdict: -verdict.score)
    strengths = [strength(group) for group in groups]
    order = sorted(range(len(groups)), key=lambda n: -strengths[n])
    sure = {claim.witness.origin for claim in groups[order[0]] if claim.weight >= _SURE_STATEMENT}
    together = [
        n
        for n in order
        if n == order[0]
        or any(claim.witness.origin in sure and strengths[n] >= _COMPANION * strengths[order[0]] for claim in groups[n])
    ]
    rivals = [n for n in order if n not in together][:_MOST_RIVALS] if len(together) < len(order) else []
    opposed = strengths[rivals[0]] if rivals else 0.0
    blank = _score(strengths[order[0]], opposed) < ASSERTED
    return [Verdict(_shown(groups[n]), _score(strengths[n], opposed), blank) for n in together] + [
        Verdict(_shown(groups[n]), _score(strengths[n], strengths[order[0]]), True) for n in rivals
    ]


def check(given: Sequence[str], claims: Sequence[Claim]) -> tuple[list[list[Claim]], list[Verdict]]:
    """The claims that bear out each of a seed's own values, and the rest as rivals."""
    support = [[claim for claim in claims if is_same(claim.text, text)] for text in given]
    agreeing = {id(claim) for found in support for claim in found}
    verdicts = vote(others) if (others := [claim for claim in claims if id(claim) not in agreeing]) else []
    rivals = [verdict._replace(rival=True) for verdict in verdicts if verdict.score >= ASSERTED]
    return [_shown(found) for found in support], rivals[:_MOST_RIVALS]


def strength(claims: Sequence[Claim]) -> float:
    """Minus the log of the chance that all are wrong. However much one site says, two outvote it."""
    if len(claims) == 1:
        return -log1p(-claims[0].weight)
    by_site: dict[int, list[float]] = {}
    for claim in claims:
        by_site.setdefault(claim.witness.site, []).append(-log1p(-claim.weight))
    return sum(
        said * discount(repeat, SITE_DEPENDENCE)
        for site in by_site.values()
        for repeat, said in enumerate(sorted(site, reverse=True))
    )


def _score(own: float, opposed: float) -> float:
    """The chance of a value, where at most one of it and its strongest rival is right."""
    odds, against = (expm1(min(strength, _SUREST)) for strength in (own, opposed))
    return round(odds / (odds + against + 1), 3)


def _by_value(claims: Sequence[Claim]) -> list[list[Claim]]:
    """Spellings of one value come together, unless one statement gives both."""
    spelt: dict[str, list[Claim]] = {}
    for claim in claims:
        spelt.setdefault(claim.text, []).append(claim)
    if len(spelt) == 1 or len({claim.witness.origin for claim in claims}) == 1:
        return list(spelt.values())
    groups: list[list[Claim]] = []
    for text, found in sorted(spelt.items(), key=lambda item: -strength(item[1])):
        origins = {claim.witness.origin for claim in found}
        apart = (group for group in groups if origins.isdisjoint(claim.witness.origin for claim in group))
        if same := next((group for group in apart if is_same(group[0].text, text)), None):
            same += found
        else:
            groups.append(found)
    return groups


def is_same(one: str, other: str) -> bool:
    """Whether two texts are one value, or one only goes on further: "CFA franc" and "CFA Franc BCEAO"."""
    ours, theirs = sorted((words(one), words(other)), key=len)
    if ours and ours == theirs[: len(ours)] and len(ours) < len(theirs):
        return not (ours[-1][0].isdigit() and theirs[len(ours)][0].isdigit())  # 1 is not 1,200
    # Most rivals share no word, which is far quicker to see than that they are no variants.
    alike = "".join(ours) == "".join(theirs) or not set(ours).isdisjoint(theirs)
    figures = len(ours) + len(theirs) > 2 and any(map(str.isdigit, ours)) and any(map(str.isdigit, theirs))
    return (alike or figures) and same_value(one, other)


def _shown(claims: list[Claim]) -> list[Claim]:
    """The strongest claims in the commonest spelling, one from each site before a second from any."""
    if len(claims) < 2:
        return claims
    ranked = sorted(claims, key=lambda claim: (claim.text != claims[0].text, -claim.weight))
    firsts: dict[int, Claim] = {}
    for claim in ranked:
        firsts.setdefault(claim.witness.site, claim)
    return [*firsts.values(), *(claim for claim in ranked if firsts[claim.witness.site] is not claim)][:_MOST_CLAIMS]
