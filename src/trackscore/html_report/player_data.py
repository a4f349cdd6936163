"""What the player draws: each shape with what CLEAR made of it, in the frames that the budget allows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from trackscore.analysis.anatomy import NOBODY, Anatomy, Fates
from trackscore.analysis.study import Part
from trackscore.arrays import Ints, Mask
from trackscore.html_report import budget
from trackscore.html_report.clock import Clock
from trackscore.html_report.extent import Extent
from trackscore.html_report.match_radius import MatchRadius
from trackscore.html_report.shapes import costs, encoded
from trackscore.tracks.rows import Rows


def sides_of(part: Part) -> tuple[Rows, Rows]:
    assert part.found.rows, "the study must keep the rows"
    return part.found.rows


def coordinate_count(parts: Sequence[Part]) -> int:
    return sum(int(costs(rows).sum()) for part in parts for rows in sides_of(part))


def id_count(parts: Sequence[Part]) -> int:
    return sum(int(np.count_nonzero(np.bincount(fates.track))) for part in parts for fates in _fates(part))


def error_frames(anatomy: Anatomy) -> dict[str, Ints]:
    """The frame of each error, by kind."""
    gt, pred, frames = anatomy.gt, anatomy.pred, anatomy.frames
    return {
        "misses": frames[gt.step[gt.clear == NOBODY]],
        "falsePositives": frames[pred.step[pred.clear == NOBODY]],
        "switches": frames[gt.step[anatomy.switched_from != NOBODY]],
    }


def kept_positions(parts: Sequence[Part], clock: Clock, coordinates: int, ids: int) -> Ints | None:
    """None if all fit. Else the frames around switches, then those around other errors, while they fit."""
    if coordinate_count(parts) <= coordinates and id_count(parts) <= ids:
        return None
    ranked = _ranked(parts, clock)
    rank_of = np.full(len(clock.frames), len(ranked))
    rank_of[ranked] = np.arange(len(ranked))
    new_coordinates, new_ids = np.zeros((2, len(ranked) + 1), dtype=np.int64)
    for part in parts:
        for rows, fates in zip(sides_of(part), _fates(part), strict=True):
            rank = rank_of[np.searchsorted(clock.frames, rows.frame)]
            first_needed = np.full(len(fates.names), len(ranked))
            np.minimum.at(first_needed, fates.track, rank)
            new_coordinates += np.bincount(rank, costs(rows), len(new_coordinates)).astype(np.int64)
            new_ids += np.bincount(first_needed, minlength=len(new_ids))
    fits = (new_coordinates.cumsum() <= coordinates) & (new_ids.cumsum() <= ids)
    return clock.positions(clock.frames[np.sort(ranked[fits[:-1]])])


def footage(
    part: Part, clock: Clock, kept: Ints | None, extent: Extent, reach: MatchRadius | None
) -> dict[str, Any]:
    anatomy, (gt_rows, pred_rows) = part.found.anatomy, sides_of(part)

    def side(rows: Rows, other: Rows, fates: Fates) -> tuple[dict[str, Any], Ints]:
        order = _by_track(clock.positions(rows.frame), fates, kept)
        shown = rows.take(order)
        return {
            "position": clock.positions(shown.frame),
            "shapes": encoded(shown.geometry, extent),
            "centres": reach.centres(shown, other, extent) if reach else None,
        }, order

    gt, gt_order = side(gt_rows, pred_rows, anatomy.gt)
    pred, pred_order = side(pred_rows, gt_rows, anatomy.pred)
    objects, (gt["id"], pred["partner"]) = _renumbered(
        anatomy.gt.names, anatomy.gt.track[gt_order], anatomy.pred.clear[pred_order]
    )
    tracks, (pred["id"], gt["partner"], gt["previous"]) = _renumbered(
        anatomy.pred.names,
        anatomy.pred.track[pred_order],
        anatomy.gt.clear[gt_order],
        anatomy.switched_from[gt_order],
    )
    return {"gt": gt | {"names": objects}, "pred": pred | {"names": tracks}}


def _fates(part: Part) -> tuple[Fates, Fates]:
    return part.found.anatomy.gt, part.found.anatomy.pred


def _ranked(parts: Sequence[Part], clock: Clock) -> Ints:
    """Indices into the clock's frames, most wanted first. Without any error, the opening frames."""
    errors = [error_frames(part.found.anatomy) for part in parts]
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


def _by_track(position: Ints, fates: Fates, kept: Ints | None) -> Ints:
    """The rows to send. A shape is most like the one before it on its track, and so compresses best there."""
    wanted: Mask = np.ones(len(position), dtype=np.bool_) if kept is None else np.isin(position, kept)
    return np.flatnonzero(wanted)[np.argsort(fates.track[wanted], kind="stable")]


def _renumbered(names: list[str], *columns: Any) -> tuple[list[str], list[Ints]]:
    """Only the names that these columns of codes use."""
    used = np.unique(np.concatenate([[NOBODY], *columns]))
    kept_names = [budget.short_name(names[code]) for code in used[1:].tolist()]
    return kept_names, [np.searchsorted(used, column) - 1 for column in columns]
