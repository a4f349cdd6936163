"""From the geometry of two sides to the sparse graph of their similarities."""
