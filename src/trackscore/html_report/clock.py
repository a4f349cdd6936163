"""A sequence's time axis. The page counts positions from 0, since frame numbers may not fit in its floats."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from trackscore.arrays import Ints
from trackscore.html_report.budget import short_name
from trackscore.matching.prepared import JoinedVideo
from trackscore.protocols.half_val import training_frames
from trackscore.tracks.origin import Origin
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

    def document(self, kept: Ints | None) -> dict[str, Any]:
        """`kept` is the positions that the player has, if not all."""
        listed = None if self.regular else self.frames if kept is None else self.frames[kept]
        return {
            "count": self.count,
            "first": str(self.first),
            "kept": kept,
            "frames": None if listed is None else list(map(str, listed.tolist())),
            "videos": self._videos_shown(),
        }

    def _videos_shown(self) -> list[dict[str, Any]]:
        """Those that have a position. `end` is the position after a video's last."""
        starts = self.positions([video.start + 1 for video in self.videos])
        edges = np.append(starts.clip(0, self.count), self.count).tolist()
        return [
            {
                "name": short_name(video.name),
                "start": start,
                "end": end,
                "shift": str(video.shift),
                "size": video.image_size,
            }
            for video, start, end in zip(self.videos, edges, edges[1:], strict=False)
            if start < end
        ]


def first_picture(gt: Origin, videos: Sequence[JoinedVideo]) -> int:
    """The frame number of the video's first picture. Half-val numbers its frames from the video's middle."""
    # Joined videos differ in length, and share one origin.
    if (whole := gt.facts.get("whole-length")) and not videos:
        return 1 - training_frames(whole)
    return 0 if gt.pictures_from_zero else 1
