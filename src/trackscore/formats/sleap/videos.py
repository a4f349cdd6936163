"""The videos of a SLEAP project: their paths, sizes and crops, and the numbers by which its frames name them."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from trackscore.arrays import Ints


def video_paths(videos: Sequence[Any], used: set[int]) -> list[str]:
    """Short forms, which survive a change of container, unless only the long ones tell videos apart.

    `used` are the places of the videos that hold labels.
    """
    forms = [_short_and_long(video) for video in videos]
    uses = Counter(short for short, _ in set(forms))
    paths = [short if uses[short] == 1 else long for short, long in forms]
    # Several crops of one video, such as the arenas of a plate, are tracked apart.
    crops = Counter(path for path, _ in {(paths[at], videos[at].crop_rect) for at in used})
    return [
        f"{path}-crop-{'-'.join(map(str, video.crop_rect))}" if crops[path] > 1 and video.crop_rect else path
        for path, video in zip(paths, videos, strict=True)
    ]


def short_path(filename: str | list[str]) -> str:
    """A video's path without its suffix, or the folder of a list of images."""
    path = _first_file(filename)
    return str(path.parent if isinstance(filename, list) and path.parent.name else path.parent / path.stem)


def corner(video: Any) -> tuple[int, int]:
    """Where a virtual crop begins in the whole image: left and top."""
    left, top, *_ = video.crop_rect or (0, 0)
    return left, top


def image_size(video: Any) -> tuple[float, float] | None:
    """Of the whole image, also for a crop. Asking the video for its shape would open it."""
    shape = video.backend_metadata.get("source_shape" if video.crop_rect else "shape")
    return (float(shape[2]), float(shape[1])) if shape is not None and len(shape) > 2 else None


def places_of_videos(numbers: Ints, videos: Sequence[Any]) -> Ints:
    """The place in `videos` of each frame's video.

    A file may number an embedded video as its package does, so that 7 is the one in the data set "video7/video".
    """
    distinct, which = np.unique(numbers, return_inverse=True)
    used = distinct.tolist()
    embedded = (re.match(r"video([0-9]+)/", str(video.backend_metadata.get("dataset"))) for video in videos)
    places = {int(match[1]) if match else at: at for at, match in enumerate(embedded)}
    if used != list(range(len(videos))) and places.keys() >= set(used):
        return np.array([places[number] for number in used], dtype=np.int64)[which]
    if used and not 0 <= used[0] <= used[-1] < len(videos):
        raise ValueError("some frames belong to a video that the project does not list.")
    return numbers


def _short_and_long(video: Any) -> tuple[str, str]:
    # A package keeps the frame numbers of its source. A trimmed clip also has a source, but does not.
    while str(video.filename).endswith(".slp") and video.source_video is not None:
        video = video.source_video
    short = short_path(video.filename)
    dataset = str(video.backend_metadata.get("dataset") or "").removesuffix("/video").replace("/", ".")
    return short, f"{short}.{dataset}" if dataset else str(_first_file(video.filename))


def _first_file(filename: str | list[str]) -> PurePosixPath:
    return PurePosixPath(str(filename[0] if isinstance(filename, list) else filename).replace("\\", "/"))
