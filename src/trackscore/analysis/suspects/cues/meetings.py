"""Two tracks in one place: they may leave with each other's bodies, or show the same one."""

from collections.abc import Iterator

import numpy as np

from trackscore.analysis.suspects.cues.declaration import Suspects, frames_from, score_of
from trackscore.analysis.suspects.evidence.gathered import Evidence
from trackscore.arrays import Floats, Ints

_SWAP, _MISFIT, _OVERLAP = -3.0, 0.4, 3.0  # in log odds
_MOST_SURPRISE = 4  # so that one wild row cannot outvote the rest
_LEAST_MISFIT = 0.5
_CLEAR_ROWS = 2  # before and after a meeting, which tell how a track came and left

_SAME_PLACE = 0.7  # as IoU
_DUPLICATE, _SHARE_OF_LIFE = -2.5, 2.5  # in log odds
_LEAST_SHARE, _LONG = 0.5, 50


def swaps(evidence: Evidence) -> Iterator[Suspects]:
    paths = evidence.paths
    meetings = evidence.contacts.meetings(paths)
    before, after = paths.shifted(meetings.first, -1), paths.shifted(meetings.last, 1)
    is_seen = (meetings.first - paths.first[before] >= _CLEAR_ROWS) & (
        paths.last[after] - meetings.last >= _CLEAR_ROWS
    )
    chosen = np.flatnonzero(is_seen.all(axis=0) & (paths.label[before[0]] == paths.label[before[1]]))
    before, after, (rows, others) = before[:, chosen], after[:, chosen], meetings.parting[:, chosen]

    def misfits(later: Ints) -> Floats:
        """(2, meetings) of shape and of motion, summed over the two tracks."""
        surprise = evidence.motion.surprise(before.ravel(), later.ravel())
        capped = np.minimum([surprise.change, surprise.turn], _MOST_SURPRISE)
        summed: Floats = capped.reshape(2, 2, -1).sum(axis=1)
        return summed

    by_shape, by_motion = misfits(after) - misfits(after[::-1])
    scores = score_of(_SWAP + _MISFIT * (by_shape + by_motion) + _OVERLAP * meetings.overlap[chosen])

    def why(at: int) -> str:
        gains = {"motion": by_motion[at], evidence.bodies.shape: by_shape[at]}
        traded = " and ".join(name for name, gain in gains.items() if gain >= _LEAST_MISFIT / 2)
        frames = frames_from(paths, meetings.first[0, chosen[at]], meetings.last[0, chosen[at]])
        return (
            f"Tracks {paths.name(rows[at])} and {paths.name(others[at])} meet in {frames}, "
            f"and leave with each other's {traded}."
        )

    yield Suspects("swap", rows, others, scores, why).where(by_shape + by_motion >= _LEAST_MISFIT)


def duplicates(evidence: Evidence) -> Iterator[Suspects]:
    """Two that merely pass each other coincide for a moment, and for a small part of their lives."""
    paths = evidence.paths
    meetings = evidence.contacts.meetings(paths, _SAME_PLACE)
    lengths = paths.length(meetings.first)
    rows, others = np.where(lengths[0] < lengths[1], meetings.first, meetings.first[::-1])
    share = meetings.lengths / np.minimum(lengths.min(axis=0), 2 * _LONG)

    def why(at: int) -> str:
        frames = frames_from(paths, meetings.first[0, at], meetings.last[0, at])
        return f"Track {paths.name(rows[at])} lies on top of track {paths.name(others[at])} in {frames}."

    scores = score_of(_DUPLICATE + _SHARE_OF_LIFE * share.clip(max=1))
    yield Suspects("duplicate", rows, others, scores, why).where(share >= _LEAST_SHARE)
