"""Seeds, labels, gold and names to exclude, from the files that people keep them in."""

from suchas.userfiles.readers import parse_rows, read_gold, read_labels, read_names, read_rows, read_seeds
from suchas.userfiles.seeds import SeedLike, as_rows, as_seeds

__all__ = [
    "SeedLike",
    "as_rows",
    "as_seeds",
    "parse_rows",
    "read_gold",
    "read_labels",
    "read_names",
    "read_rows",
    "read_seeds",
]
