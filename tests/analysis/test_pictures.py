"""Which frame a video's pictures show."""

from dataclasses import replace

import numpy as np
import pytest
from support.small import tracks

import trackscore as ts
from trackscore.analysis.pictures.numbering import PictureNumbering
from trackscore.analysis.pictures.series import image_series
from trackscore.analysis.shared.request import AnalysisRequest, parts_of
from trackscore.evaluation.scoring import Evaluation, ground_truth


def numbering(gt, pred, **options):
    evaluation = Evaluation.of(ground_truth(gt, **options), [pred])
    return parts_of(AnalysisRequest().run(evaluation), next(iter(evaluation.trackers)))[0].pictures[0]


def at(*frames):
    return tracks(*((frame, 1, 0) for frame in frames))


@pytest.mark.parametrize(
    ("gt", "pred", "options", "first"),
    [
        (at(5, 6), at(5), {}, 1),
        (at(0, 6), at(6), {"frames": "5-6"}, 0),
        (at(5, 6), at(0, 5), {}, 0),
        (at(1, 2), at(0, 1), {}, 1),
        (at(-4, 2), at(2), {}, -4),
        (at(40, 80), at(40), {"fps": 1000}, 0),
        (at(40, 41), at(40), {"fps": 1000}, 1),
    ],
)
def test_the_first_frame_of_a_format_that_defines_none(gt, pred, options, first):
    assert numbering(gt, pred, **options).first_frame == first


def test_predictions_of_a_format_that_counts_from_zero_tell_unless_they_are_shifted():
    positions = np.full((7, 1, 2), np.nan)
    positions[5:] = 5
    gt, pred = ts.Tracks(frame=[5, 6], id=[1, 1], points=[(5, 5)] * 2), ts.Tracks.from_array(positions)
    assert [numbering(gt, pred, radius=1, pred_frame_offset=shift).first_frame for shift in (None, 1)] == [
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("first_image", "numbers", "frames"),
    [
        (0, [1, 2, 3], [1, 2, 3]),  # the first is missing
        (0, [1, 2, 3, 4], [0, 1, 2, 3]),  # from ffmpeg
        (0, [2, 3, 4], [1, 2, 3]),  # both
        (0, [3], [3]),
        (1, [2, 3], [1, 2]),  # BDD100K
    ],
)
def test_images_of_four_frames_from_zero(first_image, numbers, frames):
    assert PictureNumbering(0, first_image, 4).frames_of_images(numbers) == frames


def test_a_video_may_outlast_its_labels_but_not_a_declared_length():
    labelled = PictureNumbering(0, 0, 100)
    declared = replace(labelled, length_is_declared=True)
    assert [labelled.placed_video(count, 25).fits for count in (90, 100, 500)] == [False, True, True]
    assert [declared.placed_video(count, 25).fits for count in (90, 100, 500)] == [False, True, False]
    assert replace(labelled, rate=30).placed_video(9000, 29.97).rate == 29.97


def test_a_series_leaves_out_hidden_files_copies_with_labels_and_hashes():
    paths = ["._img1.png", "img1_bodypart.png", "img2_bodypart.png", "img1.png", "img2_png.rf.5e3.jpg"]
    assert image_series(paths, "mice") == {1: "img1.png", 2: "img2_png.rf.5e3.jpg"}
    assert image_series(["a/1.png", "b/1.png"], "mice") == {}
