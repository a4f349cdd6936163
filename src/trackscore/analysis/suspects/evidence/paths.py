"""One sequence's rows in the order of track and time, so that a track's next row is the next row."""

from functools import cached_property

import numpy as np

from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.matching.graph import offsets, owners
from trackscore.tracks.rows import Rows

# In timesteps. Timestamps wobble, so a longer step than one is not yet a gap.
LONGEST_STEP = 1.5


class Paths:
    """Time is counted in timesteps: the usual interval between the frames that hold a row.

    `rows` are in order of frame, are not empty, and all have an id. Every array here is in the new order.
    """

    def __init__(self, rows: Rows) -> None:
        self.rows, self.frames = rows, rows.frames()
        self.starts = rows.starts(self.frames)
        intervals = np.sort(np.diff(self.frames))
        self.stride = int(intervals[(len(intervals) - 1) // 2]) if len(intervals) else 1
        self.step_times: Floats = (self.frames - self.frames[0]) / self.stride
        # NumPy sorts 16-bit keys by radix, several times faster.
        keys = rows.ids.codes.astype(np.uint16) if len(rows.ids.values) <= 2**16 else rows.ids.codes
        self.order: Ints = np.argsort(keys, kind="stable")
        self.track: Index = rows.ids.codes[self.order]
        self.step: Index = owners(self.starts)[self.order]
        self.time: Floats = self.step_times[self.step]

        self.is_first: Mask = np.append(True, self.track[1:] != self.track[:-1])
        self.firsts: Ints = np.flatnonzero(self.is_first)
        self.lengths: Ints = np.diff(self.firsts, append=len(rows))
        self.lasts: Ints = self.firsts + self.lengths - 1
        self.first: Index = offsets(self.lengths)[:-1].repeat(self.lengths)
        self.last: Index = self.lasts.astype(np.int32).repeat(self.lengths)
        self.is_return: Mask = ~self.is_first & (np.diff(self.time, prepend=0) > LONGEST_STEP)

    def __len__(self) -> int:
        return len(self.order)

    @cached_property
    def label(self) -> Index:
        labels = self.rows.labels
        return np.zeros(len(self), dtype=np.int32) if labels is None else labels.codes[self.order]

    @cached_property
    def place_of(self) -> Ints:
        """Where each of `rows` stands in the new order."""
        places = np.empty(len(self), dtype=np.int64)
        places[self.order] = np.arange(len(self))
        return places

    @cached_property
    def names(self) -> list[str]:
        return self.rows.ids.texts()

    def name(self, row: int) -> str:
        return self.names[self.track[row]]

    def frame(self, row: int) -> int:
        return int(self.frames[self.step[row]])

    def length(self, rows: Ints) -> Index:
        """The number of rows in the track of each of these."""
        return self.last[rows] - self.first[rows] + 1

    def shifted(self, rows: Ints, by: int) -> Ints:
        """So many rows later on the same track, or as far as it goes."""
        return np.clip(rows + by, self.first[rows], self.last[rows])

    def in_time_order(self, rows: Ints) -> Ints:
        return rows[np.argsort(self.step[rows], kind="stable")]
