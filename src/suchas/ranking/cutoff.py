"""End the list where the set ends."""

from __future__ import annotations

import numpy as np

from suchas.model import ACCEPTED


def expected_f1(chances: np.ndarray, at_a_drop: bool = False) -> tuple[float, float]:
    """The highest F1 that a cut can expect, and a chance that parts those it takes in from the rest.

    The items of one list are right or wrong together, so where lists decide, a cut is best made `at_a_drop`.
    """
    falling = np.append(np.sort(chances)[::-1], 0)
    expected = np.cumsum(falling[:-1])
    f1 = 2 * expected / (np.arange(1, len(falling)) + expected[-1])
    cut = int(np.argmax(f1 - 1.5 * at_a_drop * np.diff(falling)))
    last, following = falling[cut : cut + 2]
    return float(f1[cut]), float(ACCEPTED if following < ACCEPTED <= last else (last + following) / 2)


def place_cut(chances: np.ndarray, least: float = 0.1, at_a_drop: bool = False) -> np.ndarray:
    """Rescale chances of membership, keeping their order, so that 0.5 falls where the expected F1 peaks."""
    return rescale(chances, max(expected_f1(chances, at_a_drop)[1], least)) if len(chances) else chances


def rescale(scores: np.ndarray, lowest_accepted: float) -> np.ndarray:
    """Map scores from 0 to 1 onto the same range, with `lowest_accepted` at the cut-off."""
    above = ACCEPTED + (1 - ACCEPTED) * (scores - lowest_accepted) / max(1 - lowest_accepted, 1e-9)
    below = (ACCEPTED - 0.001) * scores / max(lowest_accepted, 1e-9)
    return np.where(scores >= lowest_accepted, above, below).clip(0, 1)
