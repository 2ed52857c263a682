"""The extractor's settings. The paper's systems are values of them, not other code."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True, slots=True)
class RecordConfig:
    # "anchored" grows the list from places that look like the seeds'. "subtrees" is section 3 of the paper.
    segmentation: Literal["anchored", "subtrees"] = "anchored"
    # "rich" labels runs of words, from a prior that favours places like the seeds'. "separators" is eq. 3.
    features: Literal["rich", "separators"] = "rich"
    # "fields" gives a record one name and at most one segment for each attribute.
    decoding: Literal["fields", "viterbi"] = "fields"
    new_attributes: bool = True
    embedded_data: bool = True  # also read the JSON and the markup that a page carries but does not show
    max_length: int = 16  # maxL
    gamma: float = 3.0  # the penalty of eq. 12
    training_steps: int = 2
    rounds: int = 0  # of the loop in figure 5; 0 trains on the seeds' records alone
    neighbours: int = 3  # k
    mu: float = 0.1
    nu: float = 0.2
    eta: float = 0.5
    regularisation_steps: int = 20


DEFAULT = RecordConfig()
_BING = RecordConfig(
    segmentation="subtrees",
    features="separators",
    decoding="viterbi",
    new_attributes=False,
    embedded_data=False,
    max_length=6,
    gamma=0.01,
    training_steps=15,
    rounds=10,
    eta=0.01,
)
PRESETS = {"bing": _BING, "bing-supervised": replace(_BING, rounds=0)}
