"""From `Rows` to the files that `convert` and `track` write."""
