"""What the report's frame player draws."""
