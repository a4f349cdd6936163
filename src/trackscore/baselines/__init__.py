"""Two small trackers, for isolating the effect of association or of a confidence cutoff."""
