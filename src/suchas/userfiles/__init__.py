"""Seeds, labels, gold and names to exclude, from the files that people keep them in."""

from suchas.userfiles.seeds import SeedLike, as_seeds

__all__ = ["SeedLike", "as_seeds"]
