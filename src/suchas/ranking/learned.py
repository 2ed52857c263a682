"""The ranker that serves every question: the shipped one, or one that `suchas train` wrote."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from suchas.network import Networks
from suchas.query.search import Features
from suchas.steps import chances
from suchas.trees import Trees

SHIPPED = Path(__file__).with_name("default.txt")
_SECOND_SAY = 0.75  # the two passes err differently, so the first keeps some say


def choice_inputs(features: Features) -> Features:
    """A list's own features. Those that compare it with the other lists count again where `about` was given."""
    inputs = {
        name: values for name, values in features.items() if not name.endswith("_behind") or name == "seeds_behind"
    }
    inputs["shortness"] = np.maximum(3 - features["size"], 0)
    inputs["length"] = np.maximum(features["size"] - 5.5, 0)
    inputs["is_whole"] = (features["seeds_behind"] == 1).astype(float)
    if "about" in features:
        matched = features["about_tight"].max()
        inputs |= {f"{name}_if_about": matched * features[name] for name in ("agreement", "twins", "size", "seeds")}
    return inputs


def choose(weights: dict[str, float], features: Features) -> Features:
    """Each list's chance of being the best one, and how far it trails the favourite."""
    logits = sum(weights.get(name, 0) * values for name, values in choice_inputs(features).items())
    behind = np.asarray(logits) - np.max(logits)
    return {"choice": np.exp(behind) / np.exp(behind).sum(), "choice_behind": behind}


@dataclass(frozen=True)
class GeneralRanker:
    """Its file's header holds the judges of lists and both passes' networks. Any trees were fitted to labels."""

    trees: Trees

    def score(self, features: Features, count: int) -> np.ndarray:
        return chances(self.log_odds(features, count))

    def log_odds(self, features: Features, count: int) -> np.ndarray:
        """A candidate that the second pass left out keeps its first odds."""
        odds = np.array(features.get("first.odds", np.zeros(count)), float)
        rows = np.flatnonzero(~np.isnan(features.get("first.rank", odds * np.nan)))
        second = self._second_pass.predict({name: values[rows] for name, values in features.items()}, len(rows))
        odds[rows] += _SECOND_SAY * (second - odds[rows])
        return odds + self.trees.predict(features, count) if self.trees.trees else odds

    def judge(self, features: Features, count: int) -> Features:
        chosen = choose(self.trees.about["judges"]["choice"], features)
        return chosen | {name: chances(trees.predict(features | chosen, count)) for name, trees in self._judges.items()}

    def checked(self) -> GeneralRanker:
        """Score one empty row with every part, so that a damaged file fails before a question is asked."""
        parts: list[Networks | Trees] = [self.first_pass, self._second_pass, *self._judges.values()]
        for part in parts:
            part.predict({}, 1)
        return self

    @cached_property
    def first_pass(self) -> Networks:
        return Networks.from_header(self.trees.about["first_pass"])

    @cached_property
    def _second_pass(self) -> Networks:
        return Networks.from_header(self.trees.about["second_pass"])

    @cached_property
    def _judges(self) -> dict[str, Trees]:
        return {name: Trees.from_header(judge) for name, judge in self.trees.about["judges"]["trees"].items()}


@cache
def shipped() -> GeneralRanker:
    return GeneralRanker(Trees.load(SHIPPED))


def upgraded(trees: Trees) -> GeneralRanker:
    """A ranker of either format. Of a version 1 ranker, what its user trained goes on top of today's default.

    That is the trees fitted to labels, if it was refined. If it was retrained from tasks, it is the judges of lists,
    since its other trees corrected formulas that are gone.
    """
    if "first_pass" in trees.about:
        return GeneralRanker(trees)
    default = shipped().trees
    if "general_trees" not in trees.about:
        return GeneralRanker(replace(default, about=default.about | {"judges": trees.about["judges"]}))
    own = trees.trees[trees.about["general_trees"] :]
    labelled = {name: trees.about[name] for name in ("labels", "seeds") if name in trees.about}
    return GeneralRanker(Trees(trees.features, own, default.about | labelled))
