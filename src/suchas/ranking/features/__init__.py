"""One module per family of features."""
