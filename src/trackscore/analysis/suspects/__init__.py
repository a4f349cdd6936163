"""Likely tracking errors, found without ground truth."""
