"""The rankers that are boosted trees: the shipped one, and those that `suchas train` writes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from suchas.model import ACCEPTED
from suchas.query.search import Features
from suchas.ranking.cutoff import expected_f1, place_cut
from suchas.trees import Trees

SHIPPED = Path(__file__).with_name("default.txt")
_GOOD_LIST, _POOR_SET = 0.6, 0.58  # expected F1s


def _chance(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logits))


def chances(trees: Trees, features: Features, count: int) -> np.ndarray:
    return _chance(trees.predict(features, count))


def log_odds(trees: Trees, features: Features, count: int) -> np.ndarray:
    """The general trees' verdict, raised to the floor in a small corpus, plus that of any trees fitted to labels."""
    logits = trees.predict(features, count)
    if "corpus.small" not in features:
        return logits
    general = trees.about.get("general_trees")
    unrefined = replace(trees, trees=trees.trees[:general]).predict(features, count) if general else logits
    floor = plain_evidence(features, count) + 1e-9
    return logits + np.maximum(np.log(floor / (1 - floor)) - unrefined, 0)


def plain_evidence(features: Features, count: int) -> np.ndarray:
    """A floor under the trees for small corpora, which vary too much to learn from."""

    def of(name: str) -> np.ndarray:
        return np.nan_to_num(features[name]) if name in features else np.zeros(count)

    unlisted = 1 - of("lists.best_f1")
    floors = [
        of("lists.best_precision")
        * (2 * of("lists.choice")).clip(max=1)
        * (1.3 * of("lists.best_f1")).clip(max=1) ** 3
        * 0.8,  # in a likely list of members
        0.9 * of("records.confidence") ** 4,  # a record on nearly every page that was read
        0.03 * of("lists.echo") ** 2,  # listed with members, though not with the seeds
        0.8
        * unlisted
        * ((of("wD.mean") - 0.35) / 0.4).clip(0, 1)
        * of("term.contexts")
        * of("term.case"),  # spoken of alike
        0.4
        * unlisted
        * of("class.overall") ** 4
        * (of("class.named") == 1)
        * (of("class.plain") == 1),  # what `about` names
    ]
    return np.max(floors, axis=0)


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


def _as_open_class(chance: np.ndarray, in_class: np.ndarray, pure_lists: np.ndarray) -> np.ndarray:
    """Three actors and no `about` may stand for all actors, or for some prize's winners. Take all, with those first."""
    order = 0.95 * np.sqrt(chance) + 0.05 * in_class
    # The famous stand in all sorts of lists, which dilutes their share; a few pure ones are enough.
    belongs = (in_class >= 0.8) | (in_class >= 0.5) & (pure_lists >= 2)
    return np.where(belongs | (chance >= 0.03) & (in_class >= 0.1), 1 + order, 0.99 * order) * ACCEPTED


@dataclass(frozen=True)
class GeneralRanker:
    """Serves every class. Its file also holds the smaller models that judge lists, under `about["judges"]`."""

    trees: Trees

    def score(self, features: Features, count: int) -> np.ndarray:
        chance = _chance(log_odds(self.trees, features, count))
        best_f1 = np.nan_to_num(features.get("lists.best_f1", 0)).max(initial=0)
        if "class.open" in features:  # labelled too sparsely for its tail to be calibrated, so it ends at even odds
            return place_cut(chance, least=ACCEPTED)
        if "class.possible" in features and expected_f1(chance)[0] < _POOR_SET:
            return _as_open_class(chance, np.nan_to_num(features["class.possible"]), features["class.sum"])
        return place_cut(chance, at_a_drop=best_f1 >= _GOOD_LIST and "corpus.small" not in features)

    def judge(self, features: Features, count: int) -> Features:
        chosen = choose(self.trees.about["judges"]["choice"], features)
        return chosen | {name: chances(trees, features | chosen, count) for name, trees in self._judges.items()}

    @cached_property
    def _judges(self) -> dict[str, Trees]:
        judges = self.trees.about["judges"]["trees"]
        return {name: Trees(tuple(judge["features"]), tuple(judge["trees"])) for name, judge in judges.items()}


@cache
def shipped() -> GeneralRanker:
    return GeneralRanker(Trees.load(SHIPPED))
