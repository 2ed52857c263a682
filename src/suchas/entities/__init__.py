"""From scored candidates to rows: merging, spelling and explanation."""
