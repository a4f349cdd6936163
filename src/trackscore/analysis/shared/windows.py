"""Cutting a sequence into ranges of frames. They follow the ground truth alone, so two runs have the same ones."""

from itertools import pairwise

import numpy as np

from trackscore.arrays import Ints
from trackscore.immutable import immutable
from trackscore.matching.prepared import Prepared

_USUAL, _FEWEST, _MOST = 50, 4, 40


@immutable
class Windows:
    first: Ints  # frames
    last: Ints
    anchor: Ints  # a frame in each window that is surely within its video


def windows(sequence: Prepared, size: int | None) -> tuple[Windows, Ints]:
    """The windows, none of which straddles two videos; and the one of each timestep that holds a row."""
    timeline, gt = sequence.timeline, sequence.gt
    first, last, anchor = ([np.empty(0, dtype=np.int64)] for _ in range(3))
    of_step, count = np.zeros(len(timeline.frames), dtype=np.int64), 0
    shifts = [video.shift for video in timeline.videos] or [0]
    bounds = [*timeline.resets, len(of_step)] if timeline.videos else [-1, len(of_step)]
    # A video's first timestep is the empty one that parts it from the last.
    for shift, (gap, end) in zip(shifts, pairwise(bounds), strict=True):
        frames = timeline.frames[gap + 1 : end]
        labelled = gt.frame[sequence.graph.gt.starts[gap + 1] : sequence.graph.gt.starts[end]]
        start, stop = (int(frame) for frame in labelled[[0, -1]]) if len(labelled) else (1 + shift, 1 + shift)
        width = size or _usual_size(stop - start + 1)
        starts, at, window = np.unique(
            frames - (frames - start) % width, return_index=True, return_inverse=True
        )
        stop = max(stop, gt.origin.length or stop)
        first.append(starts)
        last.append(np.where(starts <= stop, np.minimum(starts + width - 1, stop), starts + width - 1))
        anchor.append(frames[at])
        of_step[gap + 1 : end], count = count + window, count + len(starts)
    return Windows(np.concatenate(first), np.concatenate(last), np.concatenate(anchor)), of_step


def _usual_size(span: int) -> int:
    """
    >>> [_usual_size(span) for span in (8, 100, 600, 90_000)]
    [2, 50, 50, 5000]
    """
    least = max(span / _MOST, min(_USUAL, span / _FEWEST))
    return next(
        size for power in range(20) for size in (10**power, 2 * 10**power, 5 * 10**power) if size >= least
    )
