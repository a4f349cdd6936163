"""Finding the sequences in files, folders and objects. Nothing here names a format."""
