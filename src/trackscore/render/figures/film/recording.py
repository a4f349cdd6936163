"""One video's scored rows for every tracker, in the video's own frame numbers."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.pictures.numbering import PictureNumbering
from trackscore.analysis.shared.match_details import NOBODY
from trackscore.analysis.shared.request import AnalysedPart, refuse_unknown_class
from trackscore.arrays import Ints
from trackscore.errors import InputError
from trackscore.immutable import immutable
from trackscore.tracks.rows import Rows
from trackscore.wording import listed

_MOST_FRAMES_FILLED = 10**7


@immutable
class ClassRun:
    """One tracker on one class of one video. Rows are those of the part, which may join several videos."""

    part: AnalysedPart
    video: int  # its place among the part's videos

    @property
    def shift(self) -> int:
        return self.part.videos[self.video].shift if self.part.videos else 0

    def own(self, side: Rows) -> Ints:
        """The rows of one of the part's sides that lie in this video."""
        edges = [0, *np.searchsorted(side.frame, [each.start for each in self.part.videos[1:]]), len(side)]
        return np.arange(edges[self.video], edges[self.video + 1])

    def between(self, side: Rows, first: int, last: int) -> range:
        start, end = np.searchsorted(side.frame, [first + self.shift, last + self.shift + 1]).tolist()
        if videos := self.part.videos:
            start = max(start, int(np.searchsorted(side.frame, videos[self.video].start)))
            for following in videos[self.video + 1 : self.video + 2]:
                end = min(end, int(np.searchsorted(side.frame, following.start)))
        return range(start, end)

    def frames(self, side: Rows, rows: Ints) -> Ints:
        return side.frame[rows] - self.shift

    def rows_of_object(self, name: str) -> Ints:
        gt, rows = self.part.details.gt, self.own(self.part.facts.gt)
        return rows[gt.track[rows] == (gt.names.index(name) if name in gt.names else NOBODY)]


@immutable
class Recording:
    name: str
    sequence: str  # the same, unless videos are joined
    runs: dict[str, list[ClassRun]]  # by tracker

    @property
    def first_run(self) -> ClassRun:
        return next(self.all_runs())

    def all_runs(self) -> Iterator[ClassRun]:
        return (run for runs in self.runs.values() for run in runs)

    def sides(self) -> Iterator[tuple[ClassRun, Rows]]:
        """Those that have rows."""
        both = ((run, side) for run in self.all_runs() for side in (run.part.facts.gt, run.part.facts.pred))
        return ((run, side) for run, side in both if len(side))

    @cached_property
    def frames(self) -> Ints:
        """Every frame from the first shape to the last; of sparse labels or timestamps, only those with a shape."""
        used = np.unique(
            np.concatenate(
                [np.empty(0, np.int64), *(run.frames(side, run.own(side)) for run, side in self.sides())]
            )
        )
        if len(used) > 1 and np.median(np.diff(used)) == 1 and used[-1] - used[0] < _MOST_FRAMES_FILLED:
            return np.arange(used[0], used[-1] + 1)
        return used

    @property
    def numbering(self) -> PictureNumbering:
        return self.first_run.part.pictures[self.first_run.video]

    @cached_property
    def image_size(self) -> tuple[float, float] | None:
        """The width and height, where the inputs give them."""
        part = self.first_run.part
        if (
            size := part.videos[self.first_run.video].image_size
            if part.videos
            else part.facts.gt.origin.image_size
        ):
            return size
        for run, side in self.sides():
            sizes = getattr(side.geometry, "sizes", None)
            if sizes is not None and (own := sizes[run.own(side)]).any():
                height, width = own.max(axis=0).tolist()
                return width, height
        return None

    @cached_property
    def from_above(self) -> bool:
        return any(side.geometry.take(np.arange(1)).centres.shape[1] == 3 for _, side in self.sides())


def recordings_of(explanations: Mapping[str, ExplanationData], label: str | None) -> dict[str, Recording]:
    """By name, the videos that every tracker was scored on; with one class, or all."""
    refuse_unknown_class(label, (part for each in explanations.values() for part in each.parts))
    found: dict[str, Recording] = {}
    for tracker, explanation in explanations.items():
        for part in (part for part in explanation.parts if label in (None, part.label)):
            for at, name in enumerate([video.name for video in part.videos] or [part.sequence]):
                recording = found.setdefault(name, Recording(name, part.sequence, {}))
                recording.runs.setdefault(tracker, []).append(ClassRun(part, at))
    common = {name: each for name, each in found.items() if len(each.runs) == len(explanations)}
    if not common:
        raise InputError(f"{listed(explanations)} have no sequence in common.")
    return common
