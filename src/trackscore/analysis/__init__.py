"""The reasons for a score, and for a change in it, from the very matches that the metrics made."""
