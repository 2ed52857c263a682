"""Local files and archives, as documents."""
