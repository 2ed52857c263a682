"""The ranker that serves every question: the shipped one, or one that `suchas train` wrote."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from suchas.network import Networks
from suchas.query.search import Features, Search
from suchas.ranking.ends import KEPT, Cuts
from suchas.ranking.feedback import SecondPass, undecided
from suchas.steps import chances
from suchas.trees import Trees

SHIPPED = Path(__file__).with_name("default.txt")
NETWORKS = ("first_judge", "first_pass", "second_judge", "second_pass", "cut_judge")
_SECOND_SAY = 0.75  # the two passes err differently, so the first keeps some say
_WHOLE_SAY = 0.25  # of a whole version 1 ranker, some of whose features are gone


@dataclass(frozen=True)
class Judge:
    """Gives each list its chance of being the best one, and its expected precision, recall and F1 for the set."""

    networks: Networks

    def __call__(self, features: Features, count: int) -> Features:
        logits, *estimates = self.networks.predict(beside_rivals(features), count)
        choice = np.exp(logits - logits.max())
        named = zip(("precision", "recall", "f1"), map(chances, estimates), strict=True)
        return {"choice": choice / choice.sum(), **dict(named)}


def beside_rivals(features: Features) -> Features:
    """Lists' features, and how far each trails the highest among the lists that hold the most seeds."""
    rivals = features["most_seeds"] == 1
    return features | {f"{name}_behind": values - values[rivals].max() for name, values in features.items()}


def second_odds(networks: Networks, features: Features, count: int) -> np.ndarray:
    """A candidate that the second pass left out keeps its first odds."""
    odds = np.array(features.get("first.odds", np.zeros(count)), float)
    rows = np.flatnonzero(~np.isnan(features.get("first.rank", odds * np.nan)))
    hopeful = {name: values[rows] for name, values in features.items()}
    odds[rows] += _SECOND_SAY * (networks.predict(hopeful, len(rows))[0] - odds[rows])
    return odds


@dataclass(frozen=True)
class GeneralRanker:
    """Its file's header holds each pass's networks, and the judge of cuts. Any trees were fitted to labels."""

    trees: Trees

    def score(self, features: Features, count: int) -> np.ndarray:
        return chances(self.log_odds(features, count))

    def log_odds(self, features: Features, count: int) -> np.ndarray:
        odds = second_odds(self.networks["second_pass"], features, count)
        whole, corrections = self._own_trees
        if whole.trees:
            odds += _WHOLE_SAY * (whole.predict(features, count) - odds)
        return odds + corrections.predict(features, count) if corrections.trees else odds

    def settled(self, search: Search, terms: np.ndarray, features: Features, scores: np.ndarray) -> np.ndarray:
        """The scores, given where the set is likely to end. Trees that a user fitted have the last word on that."""
        if self.trees.trees or not len(rows := undecided(search, terms, features)):
            return scores
        cuts = Cuts(search.query, features, scores, rows)
        scores = np.where(np.isnan(features["first.rank"]), KEPT * scores, scores)
        scores[cuts.rows] = cuts.settled(self.networks["cut_judge"])
        return scores

    @cached_property
    def _own_trees(self) -> tuple[Trees, Trees]:
        trees, whole = self.trees.trees, self.trees.about.get("whole_trees", 0)
        return Trees(self.trees.features, trees[:whole]), Trees(self.trees.features, trees[whole:])

    @property
    def judge(self) -> Judge:
        return Judge(self.networks["first_judge"])

    @property
    def feedback(self) -> SecondPass:
        return SecondPass(self.networks["first_pass"], Judge(self.networks["second_judge"]))

    @cached_property
    def networks(self) -> dict[str, Networks]:
        """Each scores one empty row, so that a damaged file fails before a question is asked."""
        found = {name: Networks.from_header(self.trees.about[name]) for name in NETWORKS}
        for networks in found.values():
            networks.predict({}, 1)
        return found


@cache
def shipped() -> GeneralRanker:
    return GeneralRanker(Trees.load(SHIPPED))


def upgraded(trees: Trees) -> GeneralRanker:
    """A ranker of either format. Of a version 1 ranker, the trees that its user fitted go on top of today's default.

    If they were fitted to task files, they are a whole ranker and no correction, so the two are averaged.
    """
    if "first_pass" in trees.about:
        return GeneralRanker(trees)
    default, is_whole = shipped().trees.about, "general_trees" not in trees.about
    kept: dict[str, object] = {name: trees.about[name] for name in ("labels", "seeds") if name in trees.about}
    kept |= {"whole_trees": len(trees.trees), "judges": trees.about["judges"]} if is_whole else {}
    return GeneralRanker(Trees(trees.features, trees.trees[trees.about.get("general_trees", 0) :], default | kept))
