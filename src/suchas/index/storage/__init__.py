"""Named arrays in files: compressed, checked, and decoded a page at a time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

Arrays = Mapping[str, np.ndarray]
"""An array from a file may be a `PagedArray`, which reads as numpy's do."""

Pieces = Iterable[tuple[str, np.ndarray]]
"""Arrays to write. Consecutive pieces of one name make one array."""
