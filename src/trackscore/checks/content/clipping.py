"""Predictions that are clipped to the image, against true boxes that reach past its edges."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from trackscore.arrays import Floats, Ints
from trackscore.checks.content.overlaps import Overlaps
from trackscore.checks.finding import Finding
from trackscore.immutable import immutable
from trackscore.similarity.measure import box_overlaps
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.wording import counted, listed

_EDGES = ("left", "top", "right", "bottom")
_ROUNDING = 2e-4  # of the predictions' extent: a left and a width were each rounded before they were added
_FEWEST_ROWS = 5
_OFF_BY = 2  # pixels, between ways of counting them
# Of the true boxes, that are missed for this reason alone. Published results on MOT17 that inherit their
# detector's clipping lose up to 0.026 in a sequence, and are scored as they are.
_LEAST_SHARE = 0.03


def clipped_boxes(classes: Sequence[Overlaps]) -> Iterator[Finding]:
    true = sum(len(each.found) for each in classes)
    enough = max(_FEWEST_ROWS, _LEAST_SHARE * true)
    classes = [each for each in classes if len(each.right) and each.n_found < len(each.found)]
    # Each box that is lost in this way leaves a miss and a false positive.
    missed = sum(len(each.found) - each.n_found for each in classes)
    if min(missed, sum(len(each.right) - each.n_right for each in classes)) < enough:
        return
    walls = _walls([each.scored.pred.boxes for each in classes])
    if not walls:
        return
    misses = [_Misses.of(each) for each in classes]
    size = classes[0].scored.gt.origin.image_size
    walls = {side: at for side, at in walls.items() if _is_crossed(side, at, misses, size)}
    lost = _lost_to(walls, misses, enough) if walls else 0
    if lost >= enough:
        edges = listed(f"{_EDGES[side]} ({round(at, 2) + 0:g})" for side, at in walls.items())
        evidence = (
            f"The predictions look clipped to the image, since they stop at its {edges}, while the true boxes "
            f"reach past it. {counted(lost, 'true box', 'true boxes')} of {true:,} can match only if they are "
            "clipped too. Turn clipping off in the tracker; or clip the ground truth alike, though scores on it "
            "are then not a benchmark's official ones."
        )
        yield Finding("clipped-boxes", evidence)


@immutable
class _Misses:
    """The true boxes of one class that no prediction is close to."""

    overlaps: Overlaps
    rows: Ints
    corners: Floats

    @classmethod
    def of(cls, overlaps: Overlaps) -> Self:
        rows = np.flatnonzero(~overlaps.found)
        return cls(overlaps, rows, overlaps.scored.gt.boxes.take(rows).corners)


def _walls(classes: Sequence[Boxes]) -> dict[int, float]:
    """By side, the line that many boxes touch and none crosses. The image's size is not needed to find it."""
    left, top, right, bottom = zip(*(boxes.outermost() for boxes in classes), strict=True)
    lines = min(left), min(top), max(right), max(bottom)
    slack = _ROUNDING * max(lines[2:])
    touching = map(sum, zip(*(boxes.count_near(lines, slack) for boxes in classes), strict=True))
    # An image starts at 0, or at 1 in MOTChallenge's files.
    return {
        side: at
        for side, (at, count) in enumerate(zip(lines, touching, strict=True))
        if (side > 1 or -slack <= at <= 1 + slack) and count >= _FEWEST_ROWS
    }


def _is_crossed(side: int, at: float, misses: Sequence[_Misses], size: tuple[float, float] | None) -> bool:
    """Whether missed true boxes reach past the line, and it is an edge of the image, not of a box that stands still."""
    edges = np.concatenate([each.corners[:, side] for each in misses])
    if side < 2:
        return bool((edges < at).any())
    is_stated = size is not None and abs(size[side - 2] - at) <= _OFF_BY
    return len(set(edges[edges > at].tolist())) >= (1 if is_stated else _FEWEST_ROWS)


def _lost_to(walls: dict[int, float], misses: Sequence[_Misses], enough: float) -> int:
    """How many missed true boxes would be found, were they cut at these lines; 0 if that cannot be enough."""
    cuts = [_cut(each, walls) for each in misses]
    if sum(len(each.rows) for each in cuts) < enough:
        return 0
    return sum(_regained(each) for each in cuts if len(each.rows))


def _cut(misses: _Misses, walls: dict[int, float]) -> _Misses:
    """Those that cross a wall, cut at it."""
    cut, crossing = misses.corners.copy(), np.zeros(len(misses.rows), dtype=np.bool_)
    for side, at in walls.items():
        beyond = cut[:, side] > at if side > 1 else cut[:, side] < at
        cut[beyond, side] = at
        crossing |= beyond
    return _Misses(misses.overlaps, misses.rows[crossing], cut[crossing])


def _regained(cut: _Misses) -> int:
    overlaps = cut.overlaps
    pred, graph = overlaps.scored.pred, overlaps.scored.graph
    starts = cut.rows.searchsorted(graph.gt.starts).astype(np.int32)
    edges = box_overlaps(Boxes(cut.corners, "xyxy"), starts, pred.boxes, graph.pred.starts, pred.origin.name)
    regained = (edges.similarity >= overlaps.floor) & ~overlaps.right[edges.pred_row]
    return int(np.count_nonzero(np.diff(edges.where(regained).indptr)))
