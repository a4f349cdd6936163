"""Ids that follow nothing, since they number rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from trackscore.checks.content.overlaps import Overlaps
from trackscore.checks.finding import Finding
from trackscore.matching.graph import Side
from trackscore.wording import counted

_FEWEST_ROWS, _FEWEST_FRAMES = 12, 3
# The share of rows that are a track by themselves. A real tracker may be that bad at times; an annotator is not.
_OF_TRUTH, _OF_PREDICTIONS = 0.4, 0.8
_ALONE = "To score without ids, use eval with --metrics detection."


def one_frame_tracks(classes: Sequence[Overlaps]) -> Iterator[Finding]:
    if max((len(each.scored.timeline.frames) for each in classes), default=0) < _FEWEST_FRAMES:
        return
    shapes = classes[0].scored.gt.geometry.kind
    if share := _single_rows([each.scored.graph.gt for each in classes], _OF_TRUTH):
        evidence = (
            f"{classes[0].scored.gt.origin.name}: {share} have an id that lasts one frame, so a tracker loses by "
            f"following an object. The ids may be row numbers, or the {shapes} were drawn as shapes, not as tracks. "
            f"Give each object one id, or name the column that holds it with --gt-columns id=NAME. {_ALONE}"
        )
        yield Finding("one-frame-tracks", evidence, about_gt=True)
    elif share := _single_rows([each.scored.graph.pred for each in classes], _OF_PREDICTIONS):
        evidence = (
            f"Of the predictions, {share} have an id that lasts one frame. The ids may be row numbers, or the "
            "tracker was started anew for each frame. Keep one tracker for the whole video, or name the column of "
            f"its ids with --pred-columns id=NAME. {_ALONE}"
        )
        yield Finding("one-frame-tracks", evidence)


def _single_rows(sides: Sequence[Side], least_share: float) -> str | None:
    rows = sum(map(len, sides))
    least = max(_FEWEST_ROWS, least_share * rows)
    if sum(len(side.lengths) for side in sides) < least:
        return None
    single = sum(int(np.count_nonzero(side.lengths == 1)) for side in sides)
    return f"{single:,} of {counted(rows, 'row')}" if single >= least else None
