"""One sequence for the player. Its tracks stand where a report has the objects, each with a lane."""

from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.pictures.numbering import PictureNumbering
from trackscore.analysis.suspects.evidence.paths import Paths
from trackscore.analysis.suspects.finding import Findings
from trackscore.arrays import Ints
from trackscore.html_report import budget
from trackscore.html_report.budget import short_name
from trackscore.html_report.clock import Clock
from trackscore.html_report.player.shapes import costs, encoded, extent_of
from trackscore.html_report.scenes.timeline import COLOURS
from trackscore.immutable import immutable_value
from trackscore.render.layout.grid import Column, numbers, words
from trackscore.render.suspects import CAVEAT
from trackscore.wording import printable, storable

SUSPECTS = "Suspects"
_FRAMES_AROUND = 15
_NONE: Ints = np.empty(0, dtype=np.int64)
# The scripts know a table's subject and its second track by these titles.
_HEADINGS = {"Object": "Track", "Was": "Other"}


@immutable_value
class Share:
    """Of the budget."""

    coordinates: int
    runs: int


def scene_document(
    found: Findings,
    suspects: pl.DataFrame,
    joins: pl.DataFrame,
    tracks: pl.DataFrame,
    pictures: PictureNumbering,
    share: Share,
) -> dict[str, Any]:
    paths = found.evidence.paths
    rows, size = paths.rows, paths.rows.origin.image_size
    clock, extent = Clock([paths.frames], ()), extent_of([rows], 0, [size] if size else [])
    at_frames = clock.positions(paths.frames)
    position, marks = at_frames[paths.step], clock.positions(suspects["frame"])
    kept = _kept_positions(paths, at_frames, marks, share.coordinates)
    shown = np.arange(len(paths)) if kept is None else np.flatnonzero(np.isin(position, kept))
    used, ids = np.unique(paths.track[shown], return_inverse=True)
    # The two tracks of an incident get neighbouring lanes, and so different colours.
    suspected = [name for pair in suspects.select("track", "other").iter_rows() for name in pair if name]
    lanes = list(dict.fromkeys([*suspected, *tracks["track"]]))[: budget.LANES]
    runs = _runs(paths, position, lanes, share.runs)
    nothing = {"position": _NONE, "id": _NONE, "partner": _NONE, "names": [], "shapes": None}
    view = {
        "gt": nothing
        | {
            "position": position[shown],
            "id": ids,
            "names": [_label(paths.names[code]) for code in used.tolist()],
            "shapes": encoded(rows.geometry.take(paths.order[shown]), extent),
        },
        "pred": nothing,
        "scores": {"Tracks": f"{tracks.height:,}", "Suspects": f"{suspects.height:,}"},
        "runs": runs,
        "errors": _over_time(found, clock, marks),
        "listings": _listings(suspects, joins.head(share.runs), tracks.head(budget.LANES), clock),
        "leftOut": {"layers": [], "omitted": []},
    }
    player_note = timeline_note = ""
    if kept is not None:
        player_note = (
            f"To bound the file's size, the player keeps only the frames around the likeliest suspects: "
            f"{len(kept):,} of {clock.count:,}. For more, check less with --sequences or --frames."
        )
    if len(lanes) < tracks.height:
        timeline_note = f"Only {len(lanes):,} of {tracks.height:,} tracks have a lane and a row in Tracks. "
    if not runs["complete"]:
        timeline_note += "To bound the file's size, the shortest stretches are left blank."
    return {
        "clock": clock.document(kept, {None: pictures}),
        "extent": extent.document(),
        "reach": 0,
        "regions": [],
        "lanes": list(map(short_name, lanes)),
        "views": [view],
        "playerNote": player_note,
        "timelineNote": timeline_note,
    }


def _label(name: str) -> str:
    return short_name(storable(name))


def _kept_positions(paths: Paths, at_frames: Ints, marks: Ints, coordinates: int) -> Ints | None:
    """None if all fit. Else the frames around each suspect in turn, and then the opening ones, while they fit."""
    cost = np.add.reduceat(costs(paths.rows), paths.starts[:-1])
    if cost.sum() <= coordinates:
        return None
    around = np.searchsorted(at_frames, marks)[:, None] + np.arange(-_FRAMES_AROUND, _FRAMES_AROUND + 1)
    wanted = np.append(around.clip(0, len(cost) - 1), np.arange(len(cost)))
    wanted = wanted[np.sort(np.unique(wanted, return_index=True)[1])]
    fitting = max(1, np.count_nonzero(cost[wanted].cumsum() <= coordinates))
    return at_frames[np.sort(wanted[:fitting])]


def _runs(paths: Paths, position: Ints, lanes: list[str], most: int) -> dict[str, Any]:
    """The stretches between gaps, in order of lane and time; the longest, if not all fit."""
    lane_named = {name: lane for lane, name in enumerate(lanes)}
    lane_of = np.array([lane_named.get(storable(name), -1) for name in paths.names])
    first = np.flatnonzero(paths.is_first | paths.is_return)
    last, lane = np.append(first[1:], [len(paths)]) - 1, lane_of[paths.track[first]]
    with_lane = np.flatnonzero(lane >= 0)
    kept = with_lane[np.argsort((first - last)[with_lane], kind="stable")[:most]]
    kept = kept[np.lexsort((first[kept], lane[kept]))]
    return {
        "lane": lane[kept],
        "first": position[first[kept]],
        "last": position[last[kept]],
        "track": lane[kept],
        "switched": np.zeros(len(kept)),
        "names": list(map(short_name, lanes)),
        "colours": np.arange(len(lanes)) % COLOURS,
        "complete": len(kept) == len(with_lane),
    }


def _over_time(found: Findings, clock: Clock, marks: Ints) -> dict[str, Any]:
    """The greatest count of tracks in each bin, and its suspects."""
    paths, width = found.evidence.paths, -(-clock.count // budget.ERROR_BINS)
    counts = np.zeros(-(-clock.count // width), dtype=np.int64)
    np.maximum.at(counts, clock.positions(paths.frames) // width, np.diff(paths.starts))
    suspects = np.bincount(marks // width, minlength=len(counts))
    return {"tracks": counts, "switches": suspects, "width": width, "peak": int(counts.max())}


def _listings(
    suspects: pl.DataFrame, joins: pl.DataFrame, tracks: pl.DataFrame, clock: Clock
) -> list[dict[str, Any]]:
    def events(table: pl.DataFrame, other: str) -> list[Column]:
        return [
            numbers("Frame", table["frame"]),
            words("Kind", table["kind"].to_list()),
            words("Object", table["track"].to_list()),
            words("Was", table[other].to_list()),
            numbers("Score", table["score"], ".2f"),
        ]

    def listing(title: str, caption: str, grid: list[Column], frames: pl.Series) -> dict[str, Any]:
        columns = [
            {
                "title": column.title,
                "heading": _HEADINGS.get(column.title),
                "numeric": column.numeric,
                "cells": [short_name(cell.text) for cell in column.cells],
            }
            for column in grid
        ]
        subject = "event" if frames.name == "frame" else "object"
        timing = {"position": clock.positions(frames), "duration": np.zeros(len(frames))}
        return {
            "title": title,
            "caption": caption,
            "subject": subject,
            "columns": columns,
            "kinds": [],
            "slices": [],
        } | timing

    lengths = [words("Object", tracks["track"].to_list())]
    lengths += [
        numbers(name.capitalize(), tracks[name]) for name in ("first", "last", "length", "gaps", "missing")
    ]
    reasons = {"reasons": list(map(printable, suspects["reason"]))}
    return [
        listing(SUSPECTS, f"The likeliest first. {CAVEAT}", events(suspects, "other"), suspects["frame"])
        | reasons,
        listing(
            "Joins",
            "Each seems to be the other's animal.",
            events(joins, "joins"),
            joins["frame"],
        ),
        listing("Tracks", "Lengths and what is missing from gaps are in frames.", lengths, tracks["first"]),
    ]
