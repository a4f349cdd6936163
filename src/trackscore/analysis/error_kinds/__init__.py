"""The kind of each miss, false positive and switch."""
