"""Which bodies overlap in a frame, and the runs of frames in which two tracks do."""

from typing import Self

import numpy as np

from trackscore.analysis.suspects.evidence.bodies import Bodies
from trackscore.analysis.suspects.evidence.paths import Paths
from trackscore.arrays import Floats, Ints
from trackscore.immutable import immutable
from trackscore.similarity.measure import overlapping

_TOUCHING = 0.2  # as IoU
_LONGEST_PAUSE = 3  # in timesteps, within one meeting
_STILL_CLOSE = 0.7  # of a meeting's greatest overlap


@immutable
class Contacts:
    """Pairs of rows of `Paths`, each once, with the IoU of the boxes that their bodies span."""

    row: Ints
    other: Ints  # on a later track
    overlap: Floats
    greatest: Floats  # for each row of `Paths`, its greatest overlap, or 0

    @classmethod
    def of(cls, paths: Paths, bodies: Bodies) -> Self:
        corners = corners_in_frame_order(paths, bodies.centre, bodies.span / 2)
        edges = overlapping(corners, paths.starts, corners, paths.starts, paths.rows.origin.name)
        own = edges.gt_row()
        kept = np.flatnonzero((own < edges.pred_row) & (edges.similarity >= _TOUCHING))
        one, two = paths.place_of[own[kept]], paths.place_of[edges.pred_row[kept]]
        row, other, overlap = np.minimum(one, two), np.maximum(one, two), edges.similarity[kept]
        if bodies.centre.shape[1] == 3:
            height = (bodies.span[row, 2] + bodies.span[other, 2]) / 2
            overlap *= 1 - np.abs(bodies.centre[row, 2] - bodies.centre[other, 2]) / height
            row, other, overlap = (each[overlap >= _TOUCHING] for each in (row, other, overlap))
        greatest = np.zeros(len(paths))
        np.maximum.at(greatest, row, overlap)
        np.maximum.at(greatest, other, overlap)
        return cls(row, other, overlap, greatest)

    def partners(self) -> Ints:
        """For each row, the row that it overlaps most, or -1."""
        partners = np.full(len(self.greatest), -1)
        for own, other in ((self.row, self.other), (self.other, self.row)):
            is_greatest = self.overlap == self.greatest[own]
            partners[own[is_greatest]] = other[is_greatest]
        return partners

    def meetings(self, paths: Paths, least_overlap: float = _TOUCHING) -> "Meetings":
        chosen = np.flatnonzero(self.overlap >= least_overlap)
        pair = paths.track[self.row[chosen]].astype(np.int64) << 32 | paths.track[self.other[chosen]]
        # Contacts are in order of time, which a stable sort keeps.
        by_pair = np.argsort(pair, kind="stable")
        pair, chosen = pair[by_pair], chosen[by_pair]
        rows, overlap = np.stack([self.row[chosen], self.other[chosen]]), self.overlap[chosen]
        parted = np.diff(paths.time[rows[0]], prepend=0) > _LONGEST_PAUSE
        starts = np.flatnonzero((np.diff(pair, prepend=-1) != 0) | parted)
        lengths = np.diff(starts, append=len(chosen))
        peak = np.maximum.reduceat(overlap, starts)
        close = np.flatnonzero(overlap >= _STILL_CLOSE * peak.repeat(lengths))
        parting = close[np.searchsorted(close, starts + lengths) - 1]
        return Meetings(rows[:, starts], rows[:, parting], rows[:, starts + lengths - 1], lengths, peak)


@immutable
class Meetings:
    """`first`, `parting` and `last` are (2, meetings): the rows of the two tracks."""

    first: Ints
    parting: Ints  # where they begin to separate, and so where a swap first shows
    last: Ints
    lengths: Ints  # in frames with contact
    overlap: Floats  # at the closest


def corners_in_frame_order(paths: Paths, centre: Floats, reach: Floats) -> Floats:
    """Seen from above. In units of one body, since the kernel for overlaps takes a tiny area for none."""
    corners = np.concatenate([centre[:, :2] - reach[:, :2], centre[:, :2] + reach[:, :2]], axis=1)
    corners /= reach[len(reach) // 2, 0]
    return corners.take(paths.place_of, axis=0)
