"""DAVIS's J&F."""
