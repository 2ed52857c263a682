"""Plan the parts, map each to shards, and reduce the shards to one corpus."""
