"""From files, folders, zips and in-memory tables to `Rows`."""
