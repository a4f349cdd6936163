"""What one sequence's tracks are like: their lengths, their gaps, and their count over time."""

from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.suspects.finding import Findings
from trackscore.wording import storable

TRACKS = {"track": pl.String} | dict.fromkeys(("first", "last", "length", "gaps", "missing"), pl.Int64)
COUNTS = dict.fromkeys(("first", "last", "count"), pl.Int64)
SEQUENCES = dict.fromkeys(
    ("first", "last", "tracks", "shortest", "median_length", "longest", "gaps", "missing", "suspects"),
    pl.Int64,
) | {"count_over_time": pl.List(pl.List(pl.Int64))}
PERIODS = 5


def track_columns(found: Findings) -> dict[str, Any]:
    paths = found.evidence.paths
    return {"track": [storable(paths.name(row)) for row in paths.firsts]} | _track_numbers(found)


def count_columns(found: Findings) -> dict[str, Any]:
    census = found.evidence.census
    return {"first": census.first, "last": census.last, "count": census.count}


def sequence_columns(found: Findings) -> dict[str, Any]:
    tracks, census = _track_numbers(found), found.evidence.census
    lengths, elapsed = np.sort(tracks["length"]), census.timesteps.cumsum()
    edges = [at * int(elapsed[-1]) // PERIODS for at in range(PERIODS + 1)]
    periods = [(start, max(start, stop - 1)) for start, stop in pairwise(edges)]
    counts = [
        census.count[first : last + 1] for first, last in np.searchsorted(elapsed, periods, side="right")
    ]
    row = {
        "first": census.first[0],
        "last": census.last[-1],
        "tracks": len(lengths),
        "shortest": lengths[0],
        "median_length": lengths[(len(lengths) - 1) // 2],
        "longest": lengths[-1],
        "gaps": tracks["gaps"].sum(),
        "missing": tracks["missing"].sum(),
        "suspects": found.kinds().total(),
    }
    spans = [[int(each.min()), int(each.max())] for each in counts]
    return {name: [int(value)] for name, value in row.items()} | {"count_over_time": [spans]}


def _track_numbers(found: Findings) -> dict[str, Any]:
    paths = found.evidence.paths
    returns = np.flatnonzero(paths.is_return)
    owner, tracks = np.searchsorted(paths.firsts, returns) - 1, len(paths.firsts)
    missing = np.rint(paths.time[returns] - paths.time[returns - 1]) - 1
    return {
        "first": paths.frames[paths.step[paths.firsts]],
        "last": paths.frames[paths.step[paths.lasts]],
        "length": paths.lengths,
        "gaps": np.bincount(owner, minlength=tracks),
        "missing": np.bincount(owner, missing, tracks).astype(np.int64),
    }
