"""Whole-array operations that NumPy lacks."""
