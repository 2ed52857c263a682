"""Fit rankers: the default one from task files, and per-class ones from labels."""
