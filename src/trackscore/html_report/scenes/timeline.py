"""What the timeline draws: a lane for each object, and the errors over time."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.shared.match_details import MatchDetails
from trackscore.html_report import budget
from trackscore.html_report.clock import Clock
from trackscore.html_report.player.player_data import error_frames

COLOURS = 6  # --track-0 to --track-5 in styles/theme.css


def lane_objects(objects: Sequence[pl.DataFrame], most: int) -> list[str]:
    """The objects that cost the trackers most, worst first."""
    losses = pl.concat(objects).group_by("gt", maintain_order=True).agg(pl.col("HOTA_lost").sum())
    return losses.sort("HOTA_lost", descending=True, maintain_order=True)["gt"].head(most).to_list()


def lanes(runs: pl.DataFrame, objects: list[str], clock: Clock, most: int) -> dict[str, Any]:
    """Runs in order of lane and time; the longest, if not all fit. Track -1 is a miss."""
    lane_of = pl.DataFrame({"gt": objects}, schema={"gt": pl.String}).with_row_index("lane")
    runs = runs.join(lane_of, on="gt", maintain_order="left")
    kept = runs.sort("boxes", descending=True, maintain_order=True).head(most)
    ends = {end: clock.positions_in(kept, end) for end in ("first", "last")}
    kept = kept.with_columns(**ends).sort("lane", "first")
    tracks = kept["pred"].drop_nulls().unique(maintain_order=True).to_list()
    code_of = {name: code for code, name in enumerate(tracks)}
    lane, track = kept["lane"].to_list(), [code_of.get(name, -1) for name in kept["pred"]]
    return {
        "lane": np.array(lane),
        "first": kept["first"].to_numpy(),
        "last": kept["last"].to_numpy(),
        "track": np.array(track),
        "switched": kept["switch"].to_numpy(),
        "names": list(map(budget.short_name, tracks)),
        "colours": np.array(_colours(lane, track, len(tracks))),
        "complete": kept.height == runs.height,
    }


def errors_over_time(details: MatchDetails, clock: Clock) -> dict[str, Any]:
    width = -(-clock.count // budget.ERROR_BINS)
    counts = {
        kind: np.bincount(clock.positions(frames) // width, minlength=-(-clock.count // width))
        for kind, frames in error_frames(details).items()
    }
    return counts | {"width": width, "peak": int((counts["misses"] + counts["falsePositives"]).max())}


def _colours(lane: list[int], track: list[int], tracks: int) -> list[int]:
    """Tracks that follow one another in a lane differ in colour, wherever so few colours allow."""
    neighbours: list[set[int]] = [set() for _ in range(tracks)]
    covered = [run for run in zip(lane, track, strict=True) if run[1] >= 0]
    for (lane_before, before), (lane_after, after) in pairwise(covered):
        if lane_before == lane_after:
            neighbours[max(before, after)].add(min(before, after))
    colours: list[int] = []
    for code, earlier in enumerate(neighbours):
        taken = {colours[other] for other in earlier if other != code}
        choices = [(code + turn) % COLOURS for turn in range(COLOURS)]
        colours.append(next((colour for colour in choices if colour not in taken), choices[0]))
    return colours
