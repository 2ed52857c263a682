"""One question put to one corpus: where its seeds stand, the statistics that steps share, and how much to read."""
