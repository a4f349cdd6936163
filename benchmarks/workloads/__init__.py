"""The boxes that are scored."""
