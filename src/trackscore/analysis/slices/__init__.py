"""Errors by the condition of the true shape, such as its size or visibility."""
