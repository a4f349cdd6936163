"""What the player draws: each shape with what CLEAR made of it, in the frames that the budget allows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from trackscore.analysis.shared.match_details import NOBODY, MatchDetails, RowMatches
from trackscore.analysis.shared.request import AnalysedPart
from trackscore.arrays import Ints, Mask
from trackscore.html_report import budget
from trackscore.html_report.clock import Clock
from trackscore.html_report.player.extent import Extent
from trackscore.html_report.player.match_radius import MatchRadius
from trackscore.html_report.player.shapes import costs, encoded
from trackscore.tracks.rows import Rows


def sides_of(part: AnalysedPart) -> tuple[Rows, Rows]:
    return part.facts.gt, part.facts.pred


def coordinate_count(parts: Sequence[AnalysedPart]) -> int:
    return sum(int(costs(rows).sum()) for part in parts for rows in sides_of(part))


def id_count(parts: Sequence[AnalysedPart]) -> int:
    return sum(
        int(np.count_nonzero(np.bincount(matches.track))) for part in parts for matches in _row_matches(part)
    )


def error_frames(details: MatchDetails) -> dict[str, Ints]:
    """The frame of each error, by kind."""
    gt, pred, frames = details.gt, details.pred, details.frames
    return {
        "misses": frames[gt.step[gt.clear == NOBODY]],
        "falsePositives": frames[pred.step[pred.clear == NOBODY]],
        "switches": frames[gt.step[details.switched_from != NOBODY]],
    }


def kept_positions(parts: Sequence[AnalysedPart], clock: Clock, coordinates: int, ids: int) -> Ints | None:
    """None if all fit. Else the frames around switches, then those around other errors, while they fit."""
    if coordinate_count(parts) <= coordinates and id_count(parts) <= ids:
        return None
    ranked = _ranked(parts, clock)
    rank_of = np.full(len(clock.frames), len(ranked))
    rank_of[ranked] = np.arange(len(ranked))
    new_coordinates, new_ids = np.zeros((2, len(ranked) + 1), dtype=np.int64)
    for part in parts:
        for rows, matches in zip(sides_of(part), _row_matches(part), strict=True):
            rank = rank_of[np.searchsorted(clock.frames, rows.frame)]
            first_needed = np.full(len(matches.names), len(ranked))
            np.minimum.at(first_needed, matches.track, rank)
            new_coordinates += np.bincount(rank, costs(rows), len(new_coordinates)).astype(np.int64)
            new_ids += np.bincount(first_needed, minlength=len(new_ids))
    fits = (new_coordinates.cumsum() <= coordinates) & (new_ids.cumsum() <= ids)
    return clock.positions(clock.frames[np.sort(ranked[fits[:-1]])])


def shapes_and_matches(
    part: AnalysedPart, clock: Clock, kept: Ints | None, extent: Extent, match_radius: MatchRadius | None
) -> dict[str, Any]:
    details, (gt_rows, pred_rows) = part.details, sides_of(part)

    def side(rows: Rows, other: Rows, matches: RowMatches) -> tuple[dict[str, Any], Ints]:
        order = _by_track(clock.positions(rows.frame), matches, kept)
        shown = rows.take(order)
        return {
            "position": clock.positions(shown.frame),
            "shapes": encoded(shown.geometry, extent),
            "centres": match_radius.centres(shown, other, extent) if match_radius else None,
        }, order

    gt, gt_order = side(gt_rows, pred_rows, details.gt)
    pred, pred_order = side(pred_rows, gt_rows, details.pred)
    objects, (gt["id"], pred["partner"]) = renumbered(
        details.gt.names, details.gt.track[gt_order], details.pred.clear[pred_order]
    )
    tracks, (pred["id"], gt["partner"], gt["previous"]) = renumbered(
        details.pred.names,
        details.pred.track[pred_order],
        details.gt.clear[gt_order],
        details.switched_from[gt_order],
    )
    return {"gt": gt | {"names": objects}, "pred": pred | {"names": tracks}}


def distance_to_errors(positions: Ints, details: MatchDetails, clock: Clock) -> Ints:
    return _distance(positions, clock.positions(np.concatenate(list(error_frames(details).values()))))


def _row_matches(part: AnalysedPart) -> tuple[RowMatches, RowMatches]:
    return part.details.gt, part.details.pred


def _ranked(parts: Sequence[AnalysedPart], clock: Clock) -> Ints:
    """Indices into the clock's frames, most wanted first. Without any error, the opening frames."""
    errors = [error_frames(part.details) for part in parts]
    here, around = clock.positions(clock.frames), budget.FRAMES_AROUND_AN_ERROR
    switches = clock.positions(np.concatenate([each["switches"] for each in errors]))
    every = clock.positions(np.concatenate([frames for each in errors for frames in each.values()]))
    if not len(every):
        return np.arange(min(len(here), 2 * around + 1))
    to_switch, to_error = np.minimum(_distance(here, switches), around + 1), _distance(here, every)
    errors_here = np.bincount(np.searchsorted(here, every), minlength=len(here))
    order = np.lexsort((-errors_here, to_error, to_switch))
    return order[to_error[order] <= around]


def _distance(positions: Ints, marks: Ints) -> Ints:
    fenced = np.concatenate([[-(2**40)], np.unique(marks), [2**40]])
    after = np.searchsorted(fenced, positions)
    return np.minimum(fenced[after] - positions, positions - fenced[after - 1])


def _by_track(position: Ints, matches: RowMatches, kept: Ints | None) -> Ints:
    """The rows to send. A shape is most like the one before it on its track, and so compresses best there."""
    wanted: Mask = np.ones(len(position), dtype=np.bool_) if kept is None else np.isin(position, kept)
    return np.flatnonzero(wanted)[np.argsort(matches.track[wanted], kind="stable")]


def renumbered(names: list[str], *columns: Any) -> tuple[list[str], list[Ints]]:
    """Only the names that these columns of codes use."""
    used = np.unique(np.concatenate([[NOBODY], *columns]))
    kept_names = [budget.short_name(names[code]) for code in used[1:].tolist()]
    return kept_names, [np.searchsorted(used, column) - 1 for column in columns]
