"""End a preset's list where the set ends. The papers' rankers give an order, not chances."""

from __future__ import annotations

import numpy as np

from suchas.model import ACCEPTED

_LEAST = 0.1  # no lower score is accepted


def place_cut(scores: np.ndarray) -> np.ndarray:
    """Rescale scores, keeping their order, so that 0.5 falls where F1 would peak if they were chances."""
    if not len(scores):
        return scores
    falling = np.append(np.sort(scores)[::-1], 0)
    expected = np.cumsum(falling[:-1])
    last, following = falling[int(np.argmax(expected / (np.arange(1, len(falling)) + expected[-1]))) :][:2]
    lowest = max(ACCEPTED if following < ACCEPTED <= last else (last + following) / 2, _LEAST)
    above = ACCEPTED + (1 - ACCEPTED) * (scores - lowest) / max(1 - lowest, 1e-9)
    return np.where(scores >= lowest, above, (ACCEPTED - 0.001) * scores / lowest).clip(0, 1)
