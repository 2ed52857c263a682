"""Folding, names, values and tokens: what every other layer knows about strings."""
