"""The sparse graph of similarities, and one-to-one matchings on it."""
