"""Does the prediction's file hold two runs, one after the other?"""

from collections.abc import Collection, Iterator

import numpy as np

from trackscore.arrays import Ints
from trackscore.checks.finding import Finding
from trackscore.matching.prepared import Prepared
from trackscore.protocols.plan import Plan
from trackscore.tracks.rows import Rows

_FEWEST_REPEATS = 4
_MOSTLY = 0.6
_MOST_RUNS = 8  # a file that starts over more often is not in the order of its frames
_SHORTEST_MEAN_STRETCH = 3  # rows between two restarts; a shuffled file has about 2


def appended_run(pred: Rows, classes: Collection[Prepared], plan: Plan) -> Iterator[Finding]:
    """The frames start over at some line, and most objects are found both before it and after it.

    The frames also start over in a file that is sorted by id or by class, but there each object is found once.
    """
    lines = pred.source_line
    if pred.origin.places or pred.origin.unit not in ("line", "row") or pred.is_in_source_order():
        return
    if not classes:
        return
    frame, earliest, latest = map(np.concatenate, zip(*(_finds(each, plan) for each in classes), strict=True))
    twice = earliest < latest
    if twice.sum() < _FEWEST_REPEATS:
        return
    in_file = np.argsort(lines, kind="stable")
    frames, ids = pred.frame[in_file], pred.ids.codes[in_file]
    restarts = np.flatnonzero(frames[1:] < frames[:-1]) + 1
    if not 0 < len(restarts) <= len(pred) / _SHORTEST_MEAN_STRETCH:
        return
    cuts = lines[in_file[restarts]]
    across = np.sort(earliest[twice]).searchsorted(cuts) - np.sort(latest[twice]).searchsorted(cuts)
    start, repeats = int(restarts[across.argmax()]), int(across.max())
    before, after = frames[:start], frames[start:]
    first, last = max(before.min(), after.min()), min(before.max(), after.max())
    # A run that died covers only some frames. But so does one surplus track, last in a file that is sorted by id.
    by_id = len(restarts) >= _MOST_RUNS or (ids[1:] >= ids[:-1]).all()
    found = len(frame) if by_id else int(((first <= frame) & (frame <= last)).sum())
    if first < last and repeats >= max(_FEWEST_REPEATS, _MOSTLY * found):
        evidence = (
            f"{pred.at(int(in_file[start]))}: the rows start over at frame {frames[start]}, and cover "
            f"{repeats:,} true {pred.geometry.kind} that earlier rows cover too, so a second run seems to be appended "
            "to the first. Keep one of them, or delete the output and run the tracker again."
        )
        yield Finding("appended-run", evidence)


def _finds(scored: Prepared, plan: Plan) -> tuple[Ints, Ints, Ints]:
    """For each true row that predictions could match: its frame, and the first and the last of their lines."""
    edges = scored.graph.edges
    close = edges.similarity >= plan.threshold
    rows, lines = edges.gt_row()[close], scored.pred.source_line[edges.pred_row[close]].astype(np.int64)
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    return (
        scored.gt.frame[rows[starts]],
        np.minimum.reduceat(lines, starts),
        np.maximum.reduceat(lines, starts),
    )
