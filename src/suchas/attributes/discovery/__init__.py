"""New columns: what the tables and cards that list the set say besides what was asked for."""
