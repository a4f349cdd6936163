"""One side of one sequence: the public `Tracks`, and the validated `Rows` behind it."""
