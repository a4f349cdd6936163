"""A table of stored results, as people and programs read it."""
