"""Why one tracker's score is what it is."""
