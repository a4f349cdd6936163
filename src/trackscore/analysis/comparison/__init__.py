"""What changed from a first tracker to each other one, where, and whether it is noise."""
