"""A sequence's time axis. The page counts positions from 0, since frame numbers may not fit in its floats."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.pictures.numbering import PictureNumbering
from trackscore.arrays import Ints, Mask
from trackscore.html_report.budget import short_name
from trackscore.matching.prepared import JoinedVideo
from trackscore.wording import storable

# Frame numbers sparser than this are taken for timestamps.
_SPAN_PER_FRAME, _SPAN_ALWAYS_FILLED, _LONGEST_SPAN = 30, 1_000, 2**30


class Clock:
    """A position for every frame from the first to the last; for timestamps, only for those with a shape."""

    def __init__(self, frames: Sequence[Ints], videos: Sequence[JoinedVideo]) -> None:
        self.videos = videos
        self.frames = np.unique(np.concatenate(frames))
        self.first = int(self.frames[0]) if len(self.frames) else 1
        span = int(self.frames[-1]) - self.first + 1 if len(self.frames) else 1
        self.regular = span <= min(_SPAN_PER_FRAME * len(self.frames) + _SPAN_ALWAYS_FILLED, _LONGEST_SPAN)
        self.count = span if self.regular else len(self.frames)

    def positions(self, frames: Any) -> Ints:
        frames = np.asarray(frames, dtype=np.int64)
        return frames - self.first if self.regular else np.searchsorted(self.frames, frames)

    def positions_in(self, table: pl.DataFrame, frame: str, video: str = "video") -> Ints:
        """Of a column of frames, which in a table are each video's own."""
        if not self.videos:
            return self.positions(table[frame])
        shifts = {storable(each.name): each.shift for each in self.videos}
        return self.positions(table[frame] + table[video].replace_strict(shifts, return_dtype=pl.Int64))

    def span_of(self, video: str | None) -> tuple[int, int]:
        """A video's first position, and the one after its last."""
        return self._spans[video] if video is not None else (0, self.count)

    def find(self, frames: Ints, video: str | None) -> tuple[Ints, Mask]:
        """The positions of any of a video's own frames, and which of them the clock has."""
        if video is not None:
            frames = frames + next(each.shift for each in self.videos if each.name == video)
        positions, (start, end) = self.positions(frames), self.span_of(video)
        is_there = (start <= positions) & (positions < end)
        return positions, is_there if self.regular else is_there & np.isin(frames, self.frames)

    def document(self, kept: Ints | None, pictures: Mapping[str | None, PictureNumbering]) -> dict[str, Any]:
        """`kept` is the positions that the player has, if not all. `pictures` is by the names of the videos."""
        listed = None if self.regular else self.frames if kept is None else self.frames[kept]
        # Only those that have a position.
        videos = [
            {"name": short_name(video.name), "shift": str(video.shift), "size": video.image_size}
            | self._video_document(video.name, pictures)
            for video in self.videos
            if range(*self.span_of(video.name))
        ]
        whole = {"shift": "0"} | self._video_document(None, {None: next(iter(pictures.values()))})
        return {
            "count": self.count,
            "first": str(self.first),
            "kept": kept,
            "frames": None if listed is None else list(map(str, listed.tolist())),
            "videos": videos or [whole],
        }

    def _video_document(
        self, video: str | None, pictures: Mapping[str | None, PictureNumbering]
    ) -> dict[str, Any]:
        start, end = self.span_of(video)
        return {"start": start, "end": end, "pictures": numbering_document(pictures[video])}

    @cached_property
    def _spans(self) -> dict[str, tuple[int, int]]:
        starts = self.positions([video.start + 1 for video in self.videos])
        edges = np.append(starts.clip(0, self.count), [self.count]).tolist()
        return dict(zip((video.name for video in self.videos), pairwise(edges), strict=True))


def numbering_document(numbering: PictureNumbering) -> dict[str, Any]:
    """For scripts/picture-numbering.js."""
    return {
        "firstFrame": str(numbering.first_frame),
        "firstImage": str(numbering.first_image),
        "length": numbering.length,
        "lengthIsDeclared": numbering.length_is_declared,
        "rate": numbering.rate,
        "cutLength": numbering.cut_length,
    }
