"""What the corpus says of each term, whatever the question: its senses, and vectors of its uses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from suchas.index.profiles.senses import find_senses
from suchas.index.profiles.uses import describe_uses

if TYPE_CHECKING:
    import numpy as np

    from suchas.index.read.corpus import Corpus


def build_profiles(corpus: Corpus) -> dict[str, np.ndarray]:
    """The arrays that `Senses` and `Uses` read."""
    return find_senses(corpus) | describe_uses(corpus)
