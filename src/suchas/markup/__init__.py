"""Read HTML as a reader sees it: its visible text, its elements and its tables."""
