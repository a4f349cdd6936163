"""A module for each kind of shape."""
