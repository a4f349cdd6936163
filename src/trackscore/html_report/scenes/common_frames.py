"""Under global identities, one numbering of the joined frames for all trackers.

Each tracker's videos were joined by the frames that it has, so the same frame may have a different number in each.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from trackscore.analysis.shared.request import AnalysedPart
from trackscore.arrays import Ints
from trackscore.matching.prepared import JoinedVideo


def on_common_frames(parts: Sequence[AnalysedPart]) -> list[AnalysedPart]:
    """The parts with the same videos, in which each frame follows the last without a gap."""
    if not parts[0].videos:
        return list(parts)
    videos = _common_videos(parts)
    return [_renumbered(part, videos) for part in parts]


def _common_videos(parts: Sequence[AnalysedPart]) -> dict[str, JoinedVideo]:
    ends: dict[str, list[int]] = {}
    sizes = {}
    for part in sorted(parts, key=lambda part: -len(part.videos)):
        frames, videos = part.details.frames, part.videos
        pieces = np.split(frames, np.searchsorted(frames, [video.start for video in videos[1:]]))
        for video, piece in zip(videos, pieces, strict=True):
            own = piece[piece > video.start] - video.shift
            ends.setdefault(video.name, []).extend(own[:1].tolist() + own[-1:].tolist())
            sizes[video.name] = video.image_size
    common, start = {}, 0
    for name, own_ends in ends.items():
        first, last = min(own_ends, default=1), max(own_ends, default=0)
        common[name] = JoinedVideo(name, start, start + 1 - first, sizes[name])
        start += last - first + 1
    return common


def _renumbered(part: AnalysedPart, videos: dict[str, JoinedVideo]) -> AnalysedPart:
    starts = [video.start for video in part.videos]
    moves = np.array([videos[video.name].shift - video.shift for video in part.videos])

    def moved(frames: Ints) -> Ints:
        return frames + moves[np.searchsorted(starts, frames, side="right") - 1]

    gt, pred = (replace(rows, frame=moved(rows.frame)) for rows in (part.facts.gt, part.facts.pred))
    facts = replace(part.facts, gt=gt, pred=pred)
    details = replace(part.details, frames=moved(part.details.frames))
    return replace(part, details=details, kept_facts=facts, videos=tuple(videos.values()))
