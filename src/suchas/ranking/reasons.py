"""Why a candidate has its score, in a user's words. Each kind of evidence is swapped out to see what it is worth."""

from __future__ import annotations

import numpy as np

from suchas.model import ACCEPTED
from suchas.query.search import Features
from suchas.steps import System, log_odds

_TELLING = 0.5  # in log-odds
# The features of each kind of evidence, what to say where it helps, and what where it is wanting.
_KINDS = (
    (
        ("lists.", "again.lists.", "rows.", "again.rows.", "records.", "mates.seeds"),
        "It is in the lists that best fit your examples.",
        "The lists that best fit your examples do not agree on it.",
    ),
    (
        ("mates.kind", "mates.whole", "labels.", "again.mates."),
        "It is listed among likely members, or under a heading that fits the set.",
        "It is seldom listed among likely members.",
    ),
    (
        (
            "defined.",
            "head.",
            "sentence.",
            "lead.",
            "term.defined",
            "wP.definition",
            "propagation.",
            "again.head",
            "again.sentence",
            "again.lead",
        ),
        "The sources define it as they define the members.",
        "The sources do not define it as they define the members.",
    ),
    (
        ("near.", "window.", "wD.", "distributional.", "again.near", "again.window"),
        "It has the same words around it as the members.",
        "The words around it are unlike those around the members.",
    ),
    (
        ("wP.", "patterns.", "topic.", "topics."),
        "Sentences name it beside your examples, or beside what the set is about.",
        "Few sentences name it beside your examples, or beside what the set is about.",
    ),
    (
        ("term.", "name.", "letters.", "shape.", "nested.", "again.name", "again.letters", "again.shape"),
        "Its name is written and used as the members' names are.",
        "Its name is unlike the members' in form or in how often it is used.",
    ),
)


def reasons(system: System, features: Features, scores: np.ndarray, row: int) -> list[str]:
    """What raises a candidate above most others, then what keeps it below the members; the strongest first."""
    kind_of = {name: next((n for n, k in enumerate(_KINDS) if name.startswith(k[0])), -1) for name in features}
    members = scores >= min(ACCEPTED, np.sort(scores)[-10:][0])
    count, variants = 2 * len(_KINDS) + 1, {}  # with an outsider's evidence of each kind, with a member's, and as it is
    for name, values in features.items():
        variants[name] = np.full(count, values[row], float)
        if kind_of[name] >= 0:
            variants[name][kind_of[name] :: len(_KINDS)][:2] = _usual(values[~members]), _usual(values[members])
    if system.feedback:
        first = log_odds(system.feedback.first_chances(variants, count))
        variants["first.odds"] = variants["first.odds"] + first - first[-1]
    odds = log_odds(system.ranker.score(variants, count))
    helps, wanting = odds[-1] - odds[: len(_KINDS)], odds[len(_KINDS) : -1] - odds[-1]
    found = [(helps[n], kind[1]) for n, kind in enumerate(_KINDS) if helps[n] > max(_TELLING, wanting[n])]
    lacking = [(wanting[n], kind[2]) for n, kind in enumerate(_KINDS) if wanting[n] > max(_TELLING, helps[n])]
    return [text for some in (found, lacking * int(scores[row] < 0.9)) for _, text in sorted(some, reverse=True)]


def _usual(values: np.ndarray) -> float:
    """The median, with missing as the lowest value."""
    return float(np.roll(np.sort(values), np.isnan(values).sum())[len(values) // 2]) if len(values) else np.nan
