"""Boosted trees: their file format, and scoring with numpy alone, which needs neither LightGBM nor libgomp."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from suchas.errors import SuchasError

FORMAT = 2
MOST_LEAVES = 16
_ALL_LEAVES = np.uint16((1 << MOST_LEAVES) - 1)
_BATCH = 1024
_COMPARED = 60  # thresholds
_MISSING = np.full(1, np.nan)

Node = float | list
"""A leaf's value, or [feature, threshold, whether a missing value goes left, left node, right node]."""


@dataclass(frozen=True)
class Trees:
    """A sum of trees. A value at or under a threshold goes left."""

    features: tuple[str, ...]
    trees: tuple[Node, ...]
    about: dict[str, Any] = field(default_factory=dict)  # what the file says of itself: how it was trained, for what

    @classmethod
    def from_lightgbm(cls, booster: Any, features: tuple[str, ...], about: dict[str, Any]) -> Trees:
        def node(found: dict[str, Any]) -> Node:
            if "leaf_value" in found:
                return round(found["leaf_value"], 5)
            threshold = float(f"{min(max(found['threshold'], -1e30), 1e30):.7g}")
            missing_left = found["default_left"] if found["missing_type"] == "NaN" else threshold >= 0
            return [
                found["split_feature"],
                threshold,
                int(missing_left),
                node(found["left_child"]),
                node(found["right_child"]),
            ]

        return cls(features, tuple(node(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]), about)

    @classmethod
    def from_header(cls, held: dict[str, Any]) -> Trees:
        return cls(tuple(held["features"]), tuple(held["trees"]), held.get("about", {}))

    def for_header(self) -> dict[str, Any]:
        """These trees as a value for another model's `about`."""
        return {"features": self.features, "trees": self.trees, "about": self.about}

    @classmethod
    def load(cls, path: str | Path) -> Trees:
        try:
            head, *trees = map(json.loads, Path(path).read_text(encoding="utf-8-sig").strip().splitlines())
            if head["suchas_ranker"] not in (1, FORMAT):
                raise SuchasError(
                    f"{path} is a ranker of format {head['suchas_ranker']}, and this suchas reads up to {FORMAT}. "
                    "Upgrade suchas, or train the ranker again."
                )
            loaded = cls(tuple(head["features"]), tuple(trees), head["about"])
            if len(trees) != head["trees"] or len(loaded._tables[1]) != len(trees):
                raise ValueError("trees are missing")
        except OSError as error:
            raise SuchasError(f"Cannot read the ranker {path}: {error.strerror}.") from error
        except (ValueError, KeyError, TypeError, IndexError, OverflowError, RecursionError) as error:
            raise SuchasError(f"{path} is not a whole ranker. `suchas train` writes one.") from error
        return loaded

    def dumps(self) -> str:
        head = {"suchas_ranker": FORMAT, "trees": len(self.trees), "about": self.about, "features": self.features}
        return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in (head, *self.trees))

    def predict(self, features: Mapping[str, np.ndarray], count: int) -> np.ndarray:
        """Each row's leaves, summed. Leaves are found by QuickScorer (Lucchese et al. 2015)."""
        tables, leaves = self._tables
        sums, offsets = np.zeros(count), np.arange(len(leaves), dtype=np.int32) * MOST_LEAVES
        tested = [(masks, _bins(edges, features.get(name, _MISSING))) for name, (edges, masks) in tables.items()]
        for start in range(0, count, _BATCH):
            # Rows that stand together often lack the same features, which then need one look-up for all.
            settled, varying = np.full(len(leaves), _ALL_LEAVES), []
            for masks, bins in tested:
                some = bins[start : start + _BATCH] if len(bins) > 1 else bins
                if some[0] == some[-1] and (some == some[0]).all():
                    settled &= masks[some[0]]
                else:
                    varying.append((masks, some))
            alive = np.tile(settled, (min(_BATCH, count - start), 1))
            for masks, bins in varying:
                alive &= masks.take(bins, axis=0)
            sums[start : start + _BATCH] = leaves.take(_leftmost(alive) + offsets).sum(axis=1)
        return sums

    @cached_property
    def _tables(self) -> tuple[dict[str, tuple[np.ndarray, np.ndarray]], np.ndarray]:
        """By feature, its thresholds and the leaves left alive in each bin (the last: missing); and the leaves."""
        leaves = np.zeros((len(self.trees), MOST_LEAVES))
        tests: list[tuple[int, float, int, int, int]] = []

        def walk(node: Node, tree: int, first: int) -> int:
            if not isinstance(node, list):
                leaves[tree, first] = node
                return first + 1
            middle = walk(node[3], tree, first)
            tests.append((node[0], node[1], node[2], tree, (1 << middle) - (1 << first)))
            return walk(node[4], tree, middle)

        for tree, root in enumerate(self.trees):
            walk(root, tree, 0)
        table, tables = np.array(tests, float).reshape(-1, 5), {}
        for feature in sorted({test[0] for test in tests}):
            _, threshold, missing_left, trees, left = table[table[:, 0] == feature].T
            thresholds, step = np.unique(threshold, return_inverse=True)
            masks = np.full((len(thresholds) + 2, len(leaves)), _ALL_LEAVES)
            trees, alive = trees.astype(int), ~left.astype(np.uint16)
            np.bitwise_and.at(masks, (step + 1, trees), alive)
            masks[:-1] = np.bitwise_and.accumulate(masks[:-1])
            np.bitwise_and.at(masks[-1], trees[missing_left == 0], alive[missing_left == 0])
            tables[self.features[feature]] = thresholds, masks
        return tables, leaves


def _bins(thresholds: np.ndarray, values: np.ndarray) -> np.ndarray:
    """How many thresholds are under each value, and one more than all for a missing one."""
    if len(values) < _BATCH or len(thresholds) > _COMPARED or values.dtype != np.float32:
        return np.searchsorted(thresholds, values) + np.isnan(values)
    # Comparing with each of a few is several times quicker than bisecting. Rounded down, they part the same values.
    single = thresholds.astype(np.float32)
    single = np.where(single > thresholds, np.nextafter(single, np.float32(-np.inf)), single)
    return np.uint8(len(single) + 1) - (values <= np.append(single, np.float32(np.inf))[:, None]).sum(0, np.uint8)


def _leftmost(alive: np.ndarray) -> np.ndarray:
    return np.bitwise_count(~alive & (alive - np.uint16(1)))
