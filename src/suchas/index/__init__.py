"""Everything that does not depend on the seeds: built once, then only read."""
