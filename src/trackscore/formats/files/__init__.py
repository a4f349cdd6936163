"""Opening files of any format: on disk, piped or zipped; JSON and HDF5."""
