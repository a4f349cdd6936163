"""The frame that each picture of a video shows. The report's scripts/picture-numbering.js follows the same rule."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from trackscore.immutable import immutable_value
from trackscore.protocols.half_val import WHOLE_LENGTH, training_frames
from trackscore.tracks.numbering import declared_first_frame, declared_last_frame, holds_frame_zero
from trackscore.tracks.rows import Rows

# These count frames from 0, though a file may not list that frame, and name their images from 1.
_IMAGES_FROM_ONE = ("bdd100k", "tao")
_LEAST_CLOCK_TIME = 10**8  # as a frame number, 46 days into a video
_LEAST_TIMESTAMP_RATE, _LEAST_TIMESTAMP_STEP = 1_000, 4
_SAME_RATE = 0.01  # 29.97 is often written as 30


@immutable_value
class PlacedVideo:
    """Frame `f` is at `(f - first_frame + 0.5) / rate` seconds: in the middle of its picture, clear of rounding."""

    first_frame: int
    rate: float
    frames: int  # that the video covers
    fits: bool  # whether that is as many as the ground truth has


@immutable_value
class PictureNumbering:
    """What the inputs say of one video, whichever class or frames of it are scored."""

    first_frame: int  # that the first picture shows
    first_image: int  # the number that the format puts in the first image's name
    length: int  # in pictures; if it is not declared, up to the last labelled frame
    length_is_declared: bool = False
    rate: float | None = None  # frames, or units of a timestamp, in a second
    cut_length: int | None = None  # of a half-val split: that of a video which was cut to the scored half

    @classmethod
    def of(cls, gt: Rows, pred: Rows, pred_is_moved: bool = False) -> Self:
        """Of a whole video's rows. `pred_is_moved` says that the user has shifted the predictions' frames."""
        origin = gt.origin
        if whole := origin.facts.get(WHOLE_LENGTH):
            return cls(1 - training_frames(whole), 1, whole, True, origin.frame_rate, origin.length)
        first = _first_frame(gt, pred, pred_is_moved)
        declared = declared_last_frame(gt)
        last = declared if declared is not None else int(gt.frame[-1]) if len(gt) else first - 1
        first_image = 1 if origin.format.startswith(_IMAGES_FROM_ONE) else first
        return cls(first, first_image, last - first + 1, declared is not None, origin.frame_rate)

    def frames_of_images(self, numbers: Sequence[int]) -> list[int]:
        """The frame of each image, given the distinct numbers in their names, in rising order.

        An image goes by its number, so that a missing one shifts nothing:

        >>> mot = PictureNumbering(first_frame=1, first_image=1, length=4, length_is_declared=True)
        >>> mot.frames_of_images([2, 4]), mot.frames_of_images([0, 2])
        ([2, 4], [1, 3])

        A full set goes in order, whatever its numbers:

        >>> mot.frames_of_images([10, 15, 20, 25])
        [1, 2, 3, 4]
        """
        count, lowest, highest = len(numbers), numbers[0], numbers[-1]
        if count == self.length and (self.length_is_declared or highest - lowest + 1 == count):
            return list(range(self.first_frame, self.first_frame + count))
        first_frame, first_image = self.first_frame, self.first_image
        if self.cut_length and highest <= self.cut_length:
            first_frame = 1
        if lowest == 0 and first_image == 1:
            first_image = 0
        elif lowest > 0 and first_image == 0 and highest == self.length and 2 * count > self.length:
            # They end one past the last frame, as do those that ffmpeg extracts.
            first_image = 1
        return [number - first_image + first_frame for number in numbers]

    def placed_video(self, pictures: int, own_rate: float) -> PlacedVideo:
        """Each picture is a frame, unless the declared rate fits the video's duration better.

        >>> labelled_at_5 = PictureNumbering(0, 0, length=200, length_is_declared=True, rate=5)
        >>> labelled_at_5.placed_video(1200, 30).rate, labelled_at_5.placed_video(200, 25).rate
        (5, 25)
        """
        rates = [own_rate]
        if self.rate and abs(self.rate / own_rate - 1) > _SAME_RATE:
            rates.append(self.rate)
        starts = [(self.first_frame, self.length)]
        if self.cut_length:
            starts.append((1, self.cut_length))
        choices = []
        for rate in rates:
            frames = int(pictures * rate / own_rate + 0.5)
            for first_frame, length in starts:
                # Decoders disagree about a video's last picture.
                spare, slack = frames - length, max(1, rate / own_rate)
                fits = spare >= -slack and (spare <= slack or not self.length_is_declared)
                choices.append((abs(spare), PlacedVideo(first_frame, rate, frames, fits)))
        fitting = [choice for choice in choices if choice[1].fits]
        return min(fitting or choices[:1], key=lambda choice: choice[0])[1]


def _first_frame(gt: Rows, pred: Rows, pred_is_moved: bool) -> int:
    lowest = int(gt.frame[0]) if len(gt) else 1
    declared = 0 if gt.origin.format.startswith(_IMAGES_FROM_ONE) else declared_first_frame(gt)
    if declared is not None:
        return declared
    if lowest <= 0 or lowest >= _LEAST_CLOCK_TIME:
        return lowest
    if _holds_timestamps(gt):
        return 0
    # CVAT's frames are moved unasked, where the other side shows that it counts from 1.
    if declared_first_frame(pred) == 0 and not pred_is_moved and pred.origin.format != "cvat":
        return 0
    return 0 if holds_frame_zero(pred) and lowest > 1 else 1


def _holds_timestamps(gt: Rows) -> bool:
    """A fast camera has such a rate too, but its frames follow one another."""
    steps = np.diff(gt.frames())
    is_fast = (gt.origin.frame_rate or 0) >= _LEAST_TIMESTAMP_RATE
    return is_fast and len(steps) > 0 and bool(np.median(steps) >= _LEAST_TIMESTAMP_STEP)
