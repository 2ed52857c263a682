"""From features to scores between 0 and 1."""
