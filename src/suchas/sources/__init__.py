"""Where documents come from: local files and archives, the web, and wikis."""
