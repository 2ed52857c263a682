"""Pages from the network: search providers and a polite fetcher."""
