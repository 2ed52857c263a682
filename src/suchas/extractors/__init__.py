"""The steps that propose candidates."""
