"""What a cue gives, and the phrases that reasons share."""

from collections.abc import Callable

import numpy as np

from trackscore.analysis.suspects.evidence.paths import Paths
from trackscore.arrays import Floats, Ints, Mask
from trackscore.immutable import immutable
from trackscore.wording import counted

KINDS = ("join", "start", "swap", "jump", "gap", "duplicate", "flicker", "too-many", "too-few")


@immutable
class Suspects:
    """Of one kind, in one sequence. A reason is put into words only when it is shown."""

    kind: str
    rows: Ints  # of `Paths`: the track, and the frame
    others: Ints  # a row of the other track in the incident, or -1
    scores: Floats
    reason: Callable[[int], str]  # of the suspect at this index
    frames: Ints | None = None  # for suspects that are about a frame, where `rows` may be -1

    def frames_in(self, paths: Paths) -> Ints:
        return paths.frames[paths.step[self.rows]] if self.frames is None else self.frames

    def where(self, keep: Mask) -> "Suspects":
        kept = np.flatnonzero(keep)
        frames = None if self.frames is None else self.frames[kept]
        rows, others, scores = self.rows[kept], self.others[kept], self.scores[kept]
        return Suspects(self.kind, rows, others, scores, lambda at: self.reason(int(kept[at])), frames)


def score_of(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2


def weight_of(surprise: Floats) -> Floats:
    """Evidence grows with the logarithm of a surprise, and the lack of any counts only so much against."""
    return np.log(surprise + 0.3)


def frames_between(paths: Paths, earlier: int, later: int) -> str:
    return counted(round(paths.time[later] - paths.time[earlier]) - 1, "frame")


def frames_from(paths: Paths, first: int, last: int) -> str:
    return frame_span(paths.frame(first), paths.frame(last))


def frame_span(first: int, last: int) -> str:
    return f"frame {first}" if first == last else f"frames {first} to {last}"
