"""Signs, without ground truth, that results which a server accepts would score badly."""

from collections.abc import Iterator, Sequence

import numpy as np

from trackscore.arrays import Floats
from trackscore.checks.submission.lines import Lines
from trackscore.checks.submission.servers import KITTI_ROWS, KITTI_SCORED, TextServer
from trackscore.checks.submission.videos import Video
from trackscore.errors import InputWarning
from trackscore.immutable import immutable_value
from trackscore.protocols.half_val import validation_frames
from trackscore.wording import counted, listed

_FEWEST_ROWS, _FEWEST_FRAMES, _FEWEST_TRACKS = 12, 10, 10
_NEARLY_ALL = 0.98
_EARLY_END = 0.8  # of the video
_SMALLER_IMAGE = 0.7  # 1280 of 1920 is below it


@immutable_value
class Span:
    """What the checks across sequences need of one."""

    video: Video
    first: float
    last: float
    reach: float | None  # the share of the image's width or height that the boxes get to

    @classmethod
    def of(cls, lines: Lines, video: Video) -> "Span":
        reach = None
        if video.size and len(np.unique(lines.ids)) >= _FEWEST_TRACKS:
            reach = float((_corners(lines)[:, 2:] / video.size).max())
        return cls(video, lines.frame.min(), lines.frame.max(), reach)


def in_one_sequence(lines: Lines, video: Video | None, server: TextServer) -> Iterator[InputWarning]:
    if len(lines):
        yield from _boxes(lines, video, server)
        yield from _frames(lines, video)
        yield from _ids(lines)
        yield from _classes(lines, server)


def across_sequences(spans: Sequence[Span], server: TextServer) -> Iterator[InputWarning]:
    """A tracker numbers and scales all sequences alike."""
    first, packing = server.rows.first_frame, f"trackscore convert --for {server.name}"
    ends = [span.last - (first + span.video.frames - 1) for span in spans]
    start = min((span.first for span in spans), default=first)
    ends_early = len(ends) > 2 and max(ends) == -1 and ends.count(-1) > len(ends) / 2
    if first and (start == 0 or ends_early) and max(ends) < 0:
        evidence = "there is a frame 0, and " if start == 0 else ""
        yield InputWarning(
            "frame-offset",
            f"The frames seem to count from 0: {evidence}no sequence reaches its "
            f"last frame. {server.title} counts from 1, so every box would be a frame early. Pack with {packing} "
            "--frame-offset 1.",
        )
    elif start > first and max(ends) == 1:
        yield InputWarning(
            "frame-offset",
            f"The frames seem to count from {first + 1}: no sequence has a frame {first}, and some end one frame "
            f"late. Every box would be a frame late. Pack with {packing} --frame-offset -1.",
        )
    reaches = [span.reach for span in spans if span.reach is not None]
    small = [reach for reach in reaches if 0.05 < reach < _SMALLER_IMAGE]
    if len(small) > max(1, len(reaches) / 2):
        yield InputWarning(
            "scale",
            f"In {counted(len(small), 'sequence')} all boxes lie in the top left {max(small):.0%} of the image, as "
            f"if it had been resized. Scale them back, as {packing} --scale F does.",
        )


def _corners(lines: Lines) -> Floats:
    box = lines.box
    return box if lines.layout.has_corners else np.hstack([box[:, :2], box[:, :2] + box[:, 2:]])


def _boxes(lines: Lines, video: Video | None, server: TextServer) -> Iterator[InputWarning]:
    box, corners, packing = lines.box, _corners(lines), f"trackscore convert --for {server.name}"
    near, sizes = corners[:, :2], corners[:, 2:] - corners[:, :2]
    is_empty, size = (sizes <= 0).any(axis=1), video.size if video else None
    has_sizes = lines.layout.has_corners and is_empty.mean() > 0.5 and (box[:, 2:] >= 0).all()
    if np.abs(box).max() <= 2 and not is_empty.all():
        remedy = "Multiply them by its width and height."
        yield InputWarning(
            "scale",
            "The boxes seem to be fractions of the image, but the server wants pixels. "
            + (f"Pack with {packing} --scale image." if size else remedy),
        )
    elif has_sizes:
        yield InputWarning(
            "box-format",
            f"Columns 9 and 10 seem to be a width and a height: {is_empty.mean():.0%} of the boxes end before they "
            "begin. KITTI wants the right and bottom edges, so add the left and top to them.",
        )
    elif not lines.layout.has_corners and _are_corners(box):
        yield InputWarning(
            "box-format",
            "The boxes seem to be corners: nearly every width exceeds its left edge, and every height its top. "
            f"{server.title} wants left, top, width and height. Pack with {packing} --boxes xyxy.",
        )
    elif size and len(lines) >= _FEWEST_ROWS:
        if not lines.layout.has_corners and _are_centres(near, sizes, size):
            yield InputWarning(
                "box-format",
                "The boxes seem to begin with their centres: they hang over the right and bottom of the image, and "
                f"would fit it if moved back by half their size. Pack with {packing} --boxes cxcywh.",
            )
        elif (outside := ((near >= size) | (corners[:, 2:] <= 0)).any(axis=1).mean()) > 0.1:
            yield InputWarning(
                "scale",
                f"{outside:.0%} of the boxes lie wholly outside the image, which is {size[0]} x {size[1]}. If the "
                f"tracker saw resized images, scale the boxes back, as {packing} --scale F does.",
            )
    if is_empty.any() and not has_sizes:
        yield InputWarning(
            "empty-boxes",
            f"{is_empty.sum():,} of {counted(len(lines), 'box', 'boxes')} have no area, the first on line "
            f"{lines.number[is_empty][0]}, and so can match nothing.",
        )


def _are_corners(box: Floats) -> bool:
    """Large objects at the top left also have sizes above their edges, but far above them."""
    is_ordered = (box[:, 2:] > box[:, :2]).all(axis=1)
    return bool(is_ordered.mean() >= _NEARLY_ALL and np.median(box[:, 0] - 0.4 * box[:, 2]) > 0)


def _are_centres(near: Floats, sizes: Floats, image: tuple[int, int]) -> bool:
    def overhang(starts: Floats) -> float:
        slack = sizes / 10
        return float(((starts < -slack) | (starts + sizes > image + slack)).any(axis=1).mean())

    return (
        overhang(near) > max(0.03, 4 * overhang(near - sizes / 2))
        and (near > 0).all(axis=1).mean() > _NEARLY_ALL
    )


def _frames(lines: Lines, video: Video | None) -> Iterator[InputWarning]:
    frames = np.unique(lines.frame).astype(np.int64)
    if len(frames) < _FEWEST_FRAMES:
        return
    if (stride := np.gcd.reduce(np.diff(frames))) > 1:
        yield InputWarning(
            "frame-rate",
            f"Only one frame in {stride} has boxes. The server scores every frame, so the others count as missed.",
        )
    # KITTI's roads may be empty for long, above all of one class.
    if video and lines.layout is not KITTI_ROWS:
        if video.is_training and frames[-1] == validation_frames(video.frames):
            yield InputWarning(
                "half-val",
                f"The results end at frame {frames[-1]:,} of {video.frames:,}, as those of the half-val split do. "
                "The server scores the whole video, so run the tracker on all of it.",
            )
        elif frames[-1] < _EARLY_END * video.frames:
            yield InputWarning(
                "stopped-early",
                f"The results end at frame {frames[-1]:,} of {video.frames:,}, so the rest counts as missed. Did "
                "the tracker stop early, or skip frames?",
            )
        elif frames[0] > (1 - _EARLY_END) * video.frames:
            yield InputWarning(
                "partial-coverage",
                f"The results begin at frame {frames[0]:,} of {video.frames:,}, so all before counts as missed.",
            )


def _ids(lines: Lines) -> Iterator[InputWarning]:
    is_tracked = lines.ids >= 0
    if lines.layout is KITTI_ROWS and (dropped := ~is_tracked & lines.of_type(*KITTI_SCORED)).any():
        yield InputWarning(
            "untracked",
            f"The server drops rows with a negative id: {dropped.sum():,} here, the first on line "
            f"{lines.number[dropped][0]}.",
        )
    single = np.count_nonzero(np.unique(lines.ids[is_tracked], return_counts=True)[1] == 1)
    if single >= max(_FEWEST_ROWS, 0.8 * is_tracked.sum()) and np.ptp(lines.frame) > 1:
        yield InputWarning(
            "one-frame-tracks",
            f"{single:,} of {counted(len(lines), 'row')} have an id that lasts one frame. The ids may be row "
            "numbers, or the tracker was started anew for each frame.",
        )


def _classes(lines: Lines, server: TextServer) -> Iterator[InputWarning]:
    if lines.layout is KITTI_ROWS:
        if not lines.of_type(*KITTI_SCORED, "car_2").any():
            yield InputWarning(
                "other-classes",
                f"KITTI scores only Car and Pedestrian, but the rows are {listed(lines.types.unique().sort())}.",
            )
    elif {0, 1} <= set(np.unique(lines.values[:, lines.layout.label])):
        yield InputWarning(
            "other-classes",
            "Column 8 holds both 0 and 1. If these are classes, the server scores both as pedestrians; keep one with "
            f"trackscore convert --for {server.name} --classes N.",
        )
