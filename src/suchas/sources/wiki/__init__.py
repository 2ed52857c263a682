"""A wiki as the source of seeds, and as the record of what is already known."""
