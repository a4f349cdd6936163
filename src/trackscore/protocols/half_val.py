"""The half-val split: the second half of each training video, as CenterTrack's and ByteTrack's converters cut it."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from trackscore.arrays import Floats
from trackscore.errors import InputError
from trackscore.protocols.rules.marking import without
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows

TRAINING_HALF = reason("training-half", "in the training half")
# Of the training videos of MOT17 and MOT20. None is as long as a half of another, so a length tells whether it is cut.
OFFICIAL_LENGTHS = (600, 1050, 837, 525, 654, 900, 750, 429, 2782, 2405, 3315)
WHOLE_LENGTH = "whole-length"  # a fact of cut ground truth: the frames of the video that it was cut from
_CUT_FILE = re.compile(r"(?:val[-_]half|half[-_]?val)[^/\\]*$", re.IGNORECASE)
_DETECTOR = re.compile(r"-(?:DPM|FRCNN|SDP)$", re.IGNORECASE)
_USUAL_DETECTOR = "-FRCNN"
# The share of the half by which renumbered results may overrun it.
_OVERRUN = 0.1


def training_frames(whole_length: int) -> int:
    """
    >>> training_frames(600), validation_frames(600)
    (301, 299)
    """
    return whole_length // 2 + 1


def validation_frames(whole_length: int) -> int:
    return whole_length - training_frames(whole_length)


def video_length(gt: Rows) -> int:
    return max(gt.origin.length or 0, int(gt.frame[-1]) if len(gt) else 0)


def video_of(sequence: str) -> str:
    """MOT17 has each video three times, once for each public detector.

    >>> video_of("MOT17-02-SDP")
    'MOT17-02'
    """
    return _DETECTOR.sub("", sequence)


def second_half(gt: Rows) -> Rows:
    """The second half, numbered from 1. Ground truth that is cut already keeps its rows."""
    if not len(gt):
        return gt
    length, last = video_length(gt), int(gt.frame[-1])
    for whole in OFFICIAL_LENGTHS:
        if length == validation_frames(whole):
            return _as_half_of(whole, gt)
    if last <= validation_frames(length):
        # The converters leave the whole video's seqinfo.ini beside the file that they cut.
        return _as_half_of(length, gt)
    if _CUT_FILE.search(gt.origin.name) and length not in OFFICIAL_LENGTHS:
        return gt
    skipped = training_frames(length)
    if last <= skipped or length in map(training_frames, OFFICIAL_LENGTHS):
        raise InputError(
            f"{gt.origin.name}: the ground truth ends at frame {last}, so it holds only the training half. "
            "Give the whole ground truth, gt.txt."
        )
    half = gt.where(gt.frame > skipped)
    return _as_half_of(length, _as_converters_write(replace(half, frame=half.frame - skipped)))


def is_official(cut_gt: Rows) -> bool:
    """Whether it is the half of a video that is as long as one of the benchmark's."""
    return cut_gt.origin.facts.get(WHOLE_LENGTH) in OFFICIAL_LENGTHS


def numbered_from_the_half(cut_gt: Rows, pred: Rows, _plan: object) -> tuple[Rows, Rows]:
    """Predictions that keep the whole video's frame numbers are cut like the ground truth."""
    whole = cut_gt.origin.facts.get(WHOLE_LENGTH)
    if whole is None or not len(pred):
        return cut_gt, pred
    skipped, length = training_frames(whole), validation_frames(whole)
    if pred.frame[0] <= length and pred.frame[-1] <= skipped + _OVERRUN * length:
        return cut_gt, pred
    half = without(pred, pred.frame <= skipped, TRAINING_HALF)
    return cut_gt, replace(half, frame=half.frame - skipped)


def copies_to_score(gt_names: Collection[str], pred_names: Collection[str]) -> dict[str, str]:
    """The copies of each video that a tracker is scored on, with its own name for each.

    A video that it lacks is listed too, and so is a copy that it lacks if it was run on several detectors.

    >>> copies_to_score(["02-DPM", "02-FRCNN", "04-DPM", "04-FRCNN"], ["02", "04"])
    {'02-FRCNN': '02', '04-FRCNN': '04'}
    """
    copies: dict[str, list[str]] = {}
    for name in gt_names:
        copies.setdefault(video_of(name), []).append(name)
    held = [name for name in gt_names if name in pred_names]
    detectors = set(map(_detector, held))
    has_several = len(held) > len(set(map(video_of, held)))
    scored: dict[str, str] = {}
    for video, names in copies.items():
        own = [name for name in names if name in held or (has_several and _detector(name) in detectors)]
        scored |= {name: name for name in own}
        if not own:
            name = min(names, key=lambda name: (_detector(name) not in detectors, _is_unusual(name)))
            aliases = [alias for alias in pred_names if video_of(alias) == video]
            scored[name] = min(aliases, key=_is_unusual, default=name)
    return scored


def _detector(sequence: str) -> str:
    return sequence.removeprefix(video_of(sequence)).upper()


def _is_unusual(sequence: str) -> bool:
    return _detector(sequence) != _USUAL_DETECTOR


def _as_half_of(whole_length: int, gt: Rows) -> Rows:
    facts = {**gt.origin.facts, WHOLE_LENGTH: whole_length}
    return replace(gt, origin=replace(gt.origin, length=validation_frames(whole_length), facts=facts))


def _as_converters_write(gt: Rows) -> Rows:
    """They read float32, and write whole numbers but for the visibility, which gets six decimals."""
    if isinstance(gt.geometry, Boxes):
        gt = replace(gt, geometry=Boxes(np.trunc(_single(gt.geometry.values)), gt.geometry.layout))
    if gt.score is not None:
        gt = replace(gt, score=np.trunc(_single(gt.score)))
    if "visibility" in gt.flags:
        gt = replace(gt, flags={**gt.flags, "visibility": _single(gt.flags["visibility"]).round(6)})
    return gt


def _single(numbers: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return numbers.astype(np.float32).astype(np.float64)
