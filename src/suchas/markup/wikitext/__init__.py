"""A wiki's markup, as simple HTML."""
