"""The metric families: each turns a prepared sequence into counts that add, and counts into fields."""
