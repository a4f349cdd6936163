"""DeepLabCut's tables, as CSV, HDF5 or a data frame."""
