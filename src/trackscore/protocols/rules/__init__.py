"""Rules that set rows aside once similarities are known. Benchmarks are lists of them."""
