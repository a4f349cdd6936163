"""Predictions that are clipped to the image, against true boxes that reach past its edges."""

from collections.abc import Iterator, Sequence

import numpy as np

from trackscore.arrays import Floats
from trackscore.checks.content.overlaps import Overlaps
from trackscore.checks.finding import Finding
from trackscore.similarity.measure import overlapping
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
    walls = _walls([each.scored.pred.boxes.corners for each in classes])
    walls = {side: at for side, at in walls.items() if _is_crossed(side, at, classes)}
    lost = sum(_lost_to(walls, each) for each in classes) if walls else 0
    if lost >= enough:
        edges = listed(f"{_EDGES[side]} ({round(at, 2) + 0:g})" for side, at in walls.items())
        evidence = (
            f"The predictions look clipped to the image, since they stop at its {edges}, while the true boxes "
            f"reach past it. {counted(lost, 'true box', 'true boxes')} of {true:,} can match only if they are "
            "clipped too. Turn clipping off in the tracker; or clip the ground truth alike, though scores on it "
            "are then not a benchmark's official ones."
        )
        yield Finding("clipped-boxes", evidence)


def _walls(corners: Sequence[Floats]) -> dict[int, float]:
    """By side, the line that many boxes touch and none crosses. The image's size is not needed to find it."""
    boxes = corners[0] if len(corners) == 1 else np.concatenate(corners)
    outermost = [float(boxes[:, side].max() if side > 1 else boxes[:, side].min()) for side in range(4)]
    slack = _ROUNDING * max(outermost[2:])
    # An image starts at 0, or at 1 in MOTChallenge's files.
    return {
        side: at
        for side, at in enumerate(outermost)
        if (side > 1 or -slack <= at <= 1 + slack)
        and np.count_nonzero(np.abs(boxes[:, side] - at) <= slack) >= _FEWEST_ROWS
    }


def _is_crossed(side: int, at: float, classes: Sequence[Overlaps]) -> bool:
    """Whether missed true boxes reach past the line, and it is an edge of the image, not of a box that stands still."""
    edges = np.concatenate([each.scored.gt.boxes.corners[~each.found, side] for each in classes])
    if side < 2:
        return bool((edges < at).any())
    beyond, size = np.unique(edges[edges > at]), classes[0].scored.gt.origin.image_size
    is_stated = size is not None and abs(size[side - 2] - at) <= _OFF_BY
    return len(beyond) >= (1 if is_stated else _FEWEST_ROWS)


def _lost_to(walls: dict[int, float], overlaps: Overlaps) -> int:
    """How many missed true boxes would be found, were they cut at these lines."""
    gt, pred, graph = overlaps.scored.gt, overlaps.scored.pred, overlaps.scored.graph
    missed = np.flatnonzero(~overlaps.found)
    whole = gt.boxes.corners[missed]
    cut = whole.copy()
    for side, at in walls.items():
        cut[:, side] = (np.minimum if side > 1 else np.maximum)(cut[:, side], at)
    crossing = (cut != whole).any(axis=1)
    missed, cut = missed[crossing], cut[crossing]
    if not len(missed):
        return 0
    starts = missed.searchsorted(graph.gt.starts).astype(np.int32)
    edges = overlapping(cut, starts, pred.boxes.corners, graph.pred.starts, pred.origin.name)
    regained = (edges.similarity >= overlaps.floor) & ~overlaps.right[edges.pred_row]
    return len(np.unique(edges.gt_row()[regained]))
