"""What a query can ask of a corpus. No other code knows the stored keys."""
