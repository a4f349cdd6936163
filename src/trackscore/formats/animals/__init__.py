"""Arrays of positions: in NumPy's files, and as idtracker.ai, movement and TRex save them."""
