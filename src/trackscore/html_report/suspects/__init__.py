"""The report of `check`: the same player, on tracks without ground truth."""
