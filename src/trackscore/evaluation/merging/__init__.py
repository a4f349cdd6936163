"""Scoring shards of the sequences apart, and pooling their results."""
