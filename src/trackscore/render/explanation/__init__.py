"""An explanation for people to read."""
