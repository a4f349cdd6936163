"""The report's first page: causes, kinds of error, slices, scores, comparisons and curves."""
