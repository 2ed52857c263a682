"""The review app that `suchas serve` runs: a thin layer over the public API."""
