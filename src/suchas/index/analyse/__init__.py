"""Documents to arrays: all that can be learned from some documents without seeing the others."""
