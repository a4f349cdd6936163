"""Scores at each of several confidence cutoffs."""
