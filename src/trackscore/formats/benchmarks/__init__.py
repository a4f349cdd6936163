"""The benchmarks' own formats, and the side files that describe their sequences."""
