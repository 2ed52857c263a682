"""Where the set ends. Rows are scored one by one, yet they belong or fail together, so the ranking is judged whole."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import changes
from suchas.network import Networks
from suchas.query.about import stated_size
from suchas.query.search import Features, Query
from suchas.steps import chances, log_odds, prefixed

# Each of these marks out a set of its own, from 0 to 1. A good cut tends to end one of them.
_SETS = (
    *("again.lists.choice", "again.lists.vote", "again.lists.vote_sharp", "again.lists.vote_flat", "lists.choice"),
    *("defined.whole", "defined.kind", "labels.cover", "mates.seeds", "name.about_head"),
)
_OF_THE_QUESTION = ("query.", "again.lists.chosen", "again.lists.best_f1")
_FINENESS = 14  # cuts are tried about this often while the rank grows e-fold
_FAINT, _FEWEST = -5, 12  # past so many rows, no cut is tried under these log-odds
# How far a row before the end rises towards the precision that is expected there, and what one past it keeps.
_RISE, KEPT = 0.7, 0.6


class Cuts:
    """The places at which some rows of a ranking might be cut, each described so that a model can judge it."""

    def __init__(self, query: Query, features: Features, scores: np.ndarray, rows: np.ndarray) -> None:
        self.rows = rows[np.argsort(-scores[rows], kind="stable")]
        self._chances = own = scores[self.rows]
        odds = log_odds(own).clip(-9, 9)
        gaps = odds - np.append(odds[1:], odds[-1] - 0.5)
        stretch = (_FINENESS * np.log(np.arange(len(own)) + 9)).astype(int)
        order = np.lexsort((-gaps, stretch))
        last = order[changes(stretch[order])]
        last = last[(odds[last] > _FAINT) | (last < _FEWEST)]
        self.sizes = sizes = last + 1
        """How many rows each cut keeps."""

        found = {"size": np.log(sizes), "last": odds[last], "from_top": odds[0] - odds[last], "gap": gaps[last]}
        for name, width in (("near", 3), ("tenth", sizes // 10 + 1), ("half", sizes // 2 + 1)):
            before, after = self._around(odds, width)
            found |= {f"before_{name}": before - odds[last], f"{name}_drop": before - after}
        sets = {name: np.nan_to_num(features[name][self.rows]).clip(0, 1) for name in _SETS if name in features}
        sets |= {"first": chances(features["first.odds"][self.rows].astype(float)), "second": own, "sure": own**2}
        for name, values in sets.items():
            found |= prefixed(name, self._against(values.astype(float)))
        if stated := stated_size(query.about):
            found["stated_size"] = np.exp(-6 * np.abs(np.log((sizes + len(query.seeds)) / stated)))
        found |= {f"{name}_behind": v - v.max() for name, v in found.items() if name.endswith(("gap", "drop", "f1"))}
        asked = (name for name in features if name.startswith(_OF_THE_QUESTION))
        self.features = found | {name: np.full(len(sizes), features[name][rows[0]]) for name in asked}

    def _around(self, values: np.ndarray, width: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
        """The mean of the values just before each cut, and just after it. The last value goes on past the end."""
        running, at = np.append(0, np.cumsum(np.pad(values, (0, len(values) + 3), "edge"))), self.sizes
        before = (running[at] - running[(at - width).clip(0)]) / np.minimum(width, at)
        return before, (running[at + width] - running[at]) / width

    def _against(self, members: np.ndarray) -> Features:
        """How well the rows before each cut match a set."""
        kept, total = np.cumsum(members)[self.sizes - 1], members.sum()
        return {
            "precision": kept / self.sizes,
            "recall": kept / (total + 0.5),
            "f1": 2 * kept / (self.sizes + total),
            "drop": np.subtract(*self._around(members, self.sizes // 5 + 1)),
        }

    def settled(self, judge: Networks) -> np.ndarray:
        """Each row's chance, over whether the set ends before it or after it. The order stays."""
        logits, precision = judge.predict(self.features, len(self.sizes))[:2]
        choice = np.exp(logits - logits.max())
        choice /= choice.sum()
        later = np.append(np.cumsum(choice[::-1])[::-1], 0)[np.searchsorted(self.sizes - 1, np.arange(len(self.rows)))]
        inside, own = chances(2 * log_odds(later.clip(max=1))), self._chances
        return inside * (own + _RISE * (choice @ chances(precision) - own).clip(0)) + (1 - inside) * KEPT * own
