"""Where a track starts, returns or jumps, and which other track's body it may have taken over there."""

from typing import Self

import numpy as np

from trackscore.analysis.suspects.evidence.motion import Motion
from trackscore.analysis.suspects.evidence.paths import Paths
from trackscore.arrays import Floats, Ints, Mask
from trackscore.immutable import immutable

NEWCOMER = 0.02  # the likelihood that a row shows a body which was not seen before
_LOYALTY = 3  # an end is so many times likelier to go on under its own id
_LEAST_REMEMBERED = 64


@immutable
class Breaks:
    rows: Ints  # in order of time: the first row after each break
    own: Floats  # the likelihood that it shows the same body as its track did before; 0 at a start
    ends: Ints  # (breaks, 3) the last rows of other tracks that it may continue, likeliest first; or -1
    claims: Floats  # (breaks, 3) their likelihoods, lessened where another row continues that end better

    @classmethod
    def of(cls, paths: Paths, motion: Motion, is_jump: Mask) -> Self:
        is_break = paths.is_first | paths.is_return | is_jump
        rows = paths.in_time_order(np.flatnonzero(is_break & (paths.step > 0)))
        # The row before a track's first is the last of another.
        stops = np.flatnonzero(np.roll(is_break, -1) & (paths.step < len(paths.frames) - 1))
        remembered = _LEAST_REMEMBERED + int(np.diff(paths.starts).max())
        ends, likelihoods = motion.predecessors(rows, paths.in_time_order(stops), remembered)

        own, goes_on = np.zeros(len(rows)), ~paths.is_first[rows]
        own[goes_on] = motion.likelihoods(rows[goes_on] - 1, rows[goes_on])
        demand = NEWCOMER + np.bincount(ends.clip(0).ravel(), likelihoods.ravel(), len(paths))
        demand[rows[goes_on] - 1] += _LOYALTY * own[goes_on]
        claims = likelihoods * np.sqrt(likelihoods / demand[ends.clip(0)])
        order = np.argsort(-claims, axis=1, kind="stable")
        return cls(rows, own, np.take_along_axis(ends, order, 1), np.take_along_axis(claims, order, 1))

    @property
    def odds(self) -> Floats:
        """That it continues another track, against its own or none."""
        odds: Floats = self.claims.sum(axis=1) / (self.own + NEWCOMER)
        return odds

    @property
    def rivals(self) -> Ints:
        """The likeliest end of another track, where it is worth naming; else -1."""
        return np.where(self.claims[:, 0] > NEWCOMER + self.own / 2, self.ends[:, 0], -1)
