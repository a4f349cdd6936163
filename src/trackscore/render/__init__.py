"""Results as text, tables and documents. Nothing here computes a score."""
