"""Pool the places at which each value stands, and describe the values for the model's second pass."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from suchas.arrays.hashes import number_hashes
from suchas.arrays.pairs import count_distinct, distinct_pairs, pack
from suchas.arrays.ragged import changes, find, highest, numbered, spread
from suchas.arrays.witnesses import discounts
from suchas.attributes.headings import FITTING
from suchas.attributes.model.forms import describe_forms, spell
from suchas.attributes.model.reliability import Routes
from suchas.attributes.routes.reading import Reading
from suchas.attributes.routes.shapes import Kind
from suchas.attributes.routes.windows import ranks
from suchas.attributes.voting import SITE_DEPENDENCE
from suchas.index.read.corpus import Corpus
from suchas.query.search import Features
from suchas.text.folding import words
from suchas.text.tokens import mix

_FAINT = 0.02  # a place with a lower chance is no evidence, however many there are
_ONE_PAGE = 2.0  # the most strength that one page has, where sites are compared
_MOST_VALUES = 5  # of one member
_TEACHING = 0.45, 0.9  # the chances between which a value comes to count as known
_SETTING = (-7, -3, 4, 8)  # the words around a value that tell copied text
_LOOSEST = 12  # idle words
# The features in which a value is compared with its rivals.
_COMPARED = (
    *(f"chance.{name}" for name in ("best", "own_page", "labelled", "plain", "stated")),
    *(f"votes.{name}" for name in ("by_site", "sites", "documents", "plain", "stated")),
    *(f"votes.{name}" for name in ("cue.slack", "heading.slack", "topic.slack", "value.topic", "stretch.topic")),
    *(f"peers.{name}.rate.max" for name in ("best", "layout", "list")),
)
# And those in which it is compared with the other members' values.
_USUAL = {"votes.doc.topic", "votes.stretch.topic", "votes.heading.slack", "name.form", "value.in_name", "form.echo"}


@dataclass(frozen=True)
class Pooled:
    """Each array has an entry for each value of each member, sorted by member."""

    member: np.ndarray
    best: np.ndarray  # the candidate that is its best place
    places: list[list[int]]  # that, and its best places in other documents
    texts: list[str]
    alike: tuple[np.ndarray, np.ndarray]  # pairs of one member's values that may be spellings of one
    features: Features


class _Votes:
    """Each document has one vote on each pair of a member and a value. Copies of a text share one."""

    def __init__(self, corpus: Corpus, reading: Reading, pair: np.ndarray, chance: np.ndarray) -> None:
        self.count = int(pair.max(initial=-1)) + 1
        at = np.flatnonzero(chance >= _FAINT)
        at = at[np.lexsort((-chance[at], reading.docs[at], pair[at]))]
        at = at[changes(pair[at], reading.docs[at])]
        setting = pair[at]
        for step in _SETTING:
            setting = mix(
                setting, corpus.word_at[np.clip(reading.candidates.first[at] + step, 0, len(corpus.word_at) - 1)]
            )
        copy = number_hashes(setting)[1]
        original = ranks(copy, chance[at]) == 0
        site = number_hashes(mix(corpus.doc_sites[reading.docs[at]], pair[at]))[1]
        said = -np.log1p(-np.minimum(chance[at], 0.99)) * original
        self.by_site = np.bincount(
            pair[at], np.minimum(said, _ONE_PAGE) * discounts(site, said, SITE_DEPENDENCE), self.count
        )
        said *= discounts(site, said)
        # Many weak places add up to a likely value, but not to one that is sure enough to judge routes by.
        sure = said * (chance[at] >= _TEACHING[0])
        self.at, self._keys, self._sure = at, pack(pair[at], reading.docs[at]), np.bincount(copy, sure)[copy]
        self.sure = np.bincount(pair[at], sure, self.count + 1)  # the last is for no pair
        self.strength = np.bincount(pair[at], said, self.count)
        self.sites = np.bincount(pair[at], (ranks(site, said) == 0) & original & (chance[at] >= 0.5), self.count)
        self.second = highest(
            pair[at], chance[at] * original * (ranks(pair[at], chance[at] * original) == 1), self.count
        )

    def elsewhere(self, pair: np.ndarray, docs: np.ndarray) -> np.ndarray:
        """The strength of sure places that each pair has without one document and its copies."""
        left = self.sure[pair]
        at = np.flatnonzero(left)
        left[at] -= np.append(self._sure, 0)[find(self._keys, pack(pair[at], docs[at]))]
        return np.maximum(left, 0)


def pool(corpus: Corpus, reading: Reading, routes: Routes, chance: np.ndarray) -> Pooled:
    """`chance` is the first pass's, for each candidate."""
    found = reading.candidates
    pair = number_hashes(mix(found.identity, found.member))[1].astype(np.int64)
    votes = _Votes(corpus, reading, pair, chance)
    owner = np.zeros(votes.count, np.int64)
    owner[pair] = found.member
    record = routes.record("peers", *_taught(reading, votes, pair, owner))
    worth = chance + 0.5 * np.nan_to_num(np.fmax(record["peers.list.rate"], record["peers.layout.rate"])) ** 2
    best = np.flatnonzero(worth >= _FAINT)
    best = best[ranks(pair[best], worth[best]) == 0]
    standing = worth[best] + votes.strength[pair[best]]
    leading = highest(found.member[best], standing, len(reading.accepted))[found.member[best]]
    best = best[
        (ranks(found.member[best], standing) < _MOST_VALUES) & (standing >= 0.03 * leading) | reading.given[best]
    ]
    best = best[np.argsort(found.member[best], kind="stable")]
    kept, member = pair[best], found.member[best]

    row = np.full(votes.count, -1)
    row[kept] = np.arange(len(kept))
    inside = np.flatnonzero(row[pair] >= 0)
    rows = row[pair[inside]]
    features = {name: values[best] for name, values in (routes.features | record).items()}
    features |= {
        f"{name}.max": highest(rows, np.nan_to_num(values[inside]), len(kept))
        for name, values in record.items()
        if name.endswith("rate")
    }
    for name in ("value.topic", "stretch.topic", "doc.topic"):
        features[f"votes.{name}"] = highest(rows, np.nan_to_num(found.features[name][inside]), len(kept))
    for name in ("cue.slack", "heading.slack", "topic.slack"):
        slack = np.nan_to_num(found.features[name][inside], nan=_LOOSEST)
        features[f"votes.{name}"] = highest(rows, np.maximum(_LOOSEST - slack, 0), len(kept))
    for name, flags in _statements(found.features).items():
        at = inside[flags[inside]]
        features[f"chance.{name}"] = highest(row[pair[at]], chance[at], len(kept))
        features[f"votes.{name}"] = np.bincount(
            distinct_pairs(row[pair[at]], reading.docs[at]).first, minlength=len(kept)
        )
    features |= {
        "chance.best": chance[best],
        "chance.second": votes.second[kept],
        "votes.strength": votes.strength[kept],
        "votes.by_site": votes.by_site[kept],
        "votes.sites": votes.sites[kept],
        "votes.documents": count_distinct(reading.docs[inside], by=rows)[1].astype(float),
    }
    texts = spell(corpus, reading, best)
    one, other, alike = _pairs(member, texts, reading.kind)
    features |= _against_rivals(features, member, texts, one, other, alike)
    belief = features["votes.belief"]
    features |= describe_forms(corpus, reading, best, texts, belief, one, other)
    features |= _against_peers(reading, best, features)

    places = [[at] for at in best.tolist()]
    shown = votes.at[
        (row[pair[votes.at]] >= 0) & (reading.docs[votes.at] != np.append(reading.docs[best], -1)[row[pair[votes.at]]])
    ]
    shown = shown[np.argsort(-chance[shown], kind="stable")]
    for n, at in zip(row[pair[shown]].tolist(), shown.tolist(), strict=True):
        if chance[at] >= chance[places[n][0]] / 3:
            places[n].append(at)
    return Pooled(member, best, places, texts, (one[alike], other[alike]), features)


def _statements(features: Features) -> dict[str, np.ndarray]:
    """Kinds of place that say what a value is to its member, where most places only have the two side by side."""
    return {
        "own_page": features["page.rank"] == 0,
        "whole": ~(features["value.nested"] > 0),
        "labelled": features["label.fit"] >= FITTING,
        "plain": (features["heading.slack"] <= 1) & ~(features["cue.qualified"] > 0),
        "stated": (features["heading.slack"] <= 3) | (features["label.fit"] >= FITTING),
    }


def _taught(reading: Reading, votes: _Votes, pair: np.ndarray, owner: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each candidate, how far it is known to be right, and how far its cell is known at all.

    The examples are known. Other cells are known by what other documents say, so that no source vouches for itself.
    """
    member = reading.candidates.member
    rank = ranks(owner, votes.sure[:-1])
    leaders = np.full((2, len(reading.accepted)), votes.count)
    leaders[rank[rank < 2], owner[rank < 2]] = np.flatnonzero(rank < 2)
    rival = np.where(leaders[0, member] == pair, leaders[1, member], leaders[0, member])
    own, other = votes.elsewhere(pair, reading.docs), votes.elsewhere(rival, reading.docs)
    low, high = _TEACHING
    known = np.clip((-np.expm1(-np.maximum(own, other)) - low) / (high - low), 0, 1) * reading.accepted[member]
    right = known * own**2 / np.maximum(own**2 + other**2, 1e-9)
    is_example = reading.is_example[member]
    return np.where(is_example, reading.given, right), np.where(is_example, 1, known)


def _pairs(member: np.ndarray, texts: list[str], kind: Kind) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every two values of one member, both ways round, and whether they may be spellings of one value."""
    one, other = spread(np.searchsorted(member, member), np.searchsorted(member, member, "right"))
    one, other = one[one != other], other[one != other]
    if kind is Kind.YEAR:
        return one, other, np.zeros(len(one), bool)
    folded = {text: words(text) for text in set(texts)}
    alike = [_are_alike(folded[texts[a]], folded[texts[b]]) for a, b in zip(one.tolist(), other.tolist(), strict=True)]
    return one, other, np.array(alike, bool)


def _are_alike(ours: list[str], theirs: list[str]) -> bool:
    """Whether they differ only in spaces, or one name has more words: "CFA franc" and "CFA Franc BCEAO"."""
    shorter, longer = (ours, theirs) if len(ours) <= len(theirs) else (theirs, ours)
    return (set(shorter) <= set(longer) and not "".join(shorter).isdigit()) or "".join(ours) == "".join(theirs)


def _against_rivals(
    features: Features, member: np.ndarray, texts: list[str], one: np.ndarray, other: np.ndarray, alike: np.ndarray
) -> Features:
    count, strength = len(member), features["votes.strength"]
    size = np.array([len(text) for text in texts], np.int64)

    def most(values: np.ndarray, kept: np.ndarray) -> np.ndarray:
        return highest(one[kept], values[other[kept]], count)

    rival, joint = most(strength, ~alike), strength + np.bincount(one, strength[other] * alike, count)
    leads = {f"lead.{name}": features[name] - most(features[name], ~alike) for name in _COMPARED}
    for name in (name for name in _COMPARED if name.startswith("votes")):
        leads[f"lead.{name}"] /= features[name] + most(features[name], ~alike) + 1
    return leads | {
        "rival.stated": most(features["chance.stated"], ~alike),
        "rival.plain": most(features["chance.plain"], ~alike),
        "rival.strength": rival,
        "rival.total": np.bincount(one, strength[other] * ~alike, count),
        "lead.strength": joint - rival,
        "alike.longer": most(strength, alike & (size[other] > size[one])) / (strength + 0.05),
        "alike.shorter": most(strength, alike & (size[other] <= size[one])) / (strength + 0.05),
        "votes.belief": -np.expm1(-strength) * joint**2 / (joint**2 + rival**2 + 1e-9),
    }


def _against_peers(reading: Reading, best: np.ndarray, features: Features) -> Features:
    """What the other members' values say: how well the column is read, and whether two members share a value."""
    member, members = reading.candidates.member[best], len(reading.accepted)
    given, is_example = reading.given[best], reading.is_example[member]
    belief = features["votes.belief"]
    leading = highest(member, belief, members)
    _, value = numbered(number_hashes(reading.candidates.identity[best])[1])
    held = np.where(is_example, given, belief * reading.accepted[member])
    by_others = np.bincount(value, held)[value] - held
    examples = max(int(reading.is_example.sum()), 1)
    found = highest(member, belief * given, members)[reading.is_example]
    missed = highest(member, belief * ~given, members)[reading.is_example]
    # Where the other rows' values come from pages that have the words of `about`, one that does not is a namesake's.
    usual = {}
    for name in features.keys() & _USUAL:
        own = np.nan_to_num(features[name]).astype(float)
        others, weight = (np.sum(each) - np.bincount(member, each)[member] for each in (held**2 * own, held**2))
        usual[f"usual.{name}"] = others / (weight + 0.1)
        usual[f"unusual.{name}"] = own - usual[f"usual.{name}"]
    return usual | {
        "peers.same_value": np.minimum(by_others, 5),
        "column.shared": np.full(len(best), (held * np.minimum(by_others, 1)).sum() / (held.sum() + 1)),
        "column.belief": np.full(len(best), leading[reading.accepted].sum() / max(reading.accepted.sum(), 1)),
        "column.examples_found": np.full(len(best), found.sum() / examples),
        "column.examples_missed": np.full(len(best), missed.sum() / examples),
    }
