"""Following each object through a matching, by the rules of KITTI's first devkit."""

import numpy as np

from trackscore.arrays import Index, Mask
from trackscore.matching.graph import Side
from trackscore.metrics.clear import MOSTLY_LOST, MOSTLY_TRACKED


class Objects:
    """The true rows, object by object. Each of an object's rows is an appearance."""

    def __init__(self, gt: Side, ignored: Mask) -> None:
        self._rows = np.argsort(gt.track, kind="stable")
        track = gt.track[self._rows]
        self._first = np.diff(track, prepend=-1) != 0
        self._final = np.diff(track, append=-1) != 0
        self._owner = self._first.cumsum() - 1
        ignored = ignored[self._rows]
        # The devkit does not look at whether a first appearance is ignored.
        self._skipped = ignored & ~self._first
        self._lengths = np.bincount(self._owner[~ignored], minlength=np.count_nonzero(self._first))
        self.count = int(np.count_nonzero(self._lengths))  # of those that are not wholly ignored

    def followed(self, partner: Index) -> tuple[int, int, int, int]:
        """Switches, fragments, and mostly tracked and mostly lost objects, given each true row's track or -1."""
        if not len(partner):
            return 0, 0, 0, 0
        partner = partner[self._rows]
        tracked = (partner >= 0) & ~self._skipped
        # The last partner is set by a match, and cleared by an ignored appearance.
        sets_last = np.where(tracked | self._skipped | self._first, np.arange(len(partner)), 0)
        last = np.where(tracked, partner, -1)[np.maximum.accumulate(sets_last)][:-1]
        now, before, after = partner[1:], partner[:-1], np.append(partner[2:], [-1])
        counts = (tracked & ~self._first)[1:]
        switches = counts & (last >= 0) & (last != now) & (before >= 0)
        fragments = counts & (now != before) & (self._final[1:] | ((last >= 0) & (after >= 0)))
        scored = self._lengths > 0
        share = np.bincount(self._owner[tracked], minlength=len(scored))[scored] / self._lengths[scored]
        return (
            int(np.count_nonzero(switches)),
            int(np.count_nonzero(fragments)),
            int(np.count_nonzero(share > MOSTLY_TRACKED)),
            int(np.count_nonzero(share < MOSTLY_LOST)),
        )
