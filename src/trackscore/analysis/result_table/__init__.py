"""One table of many stored results: their runs, data sets and seeds."""
