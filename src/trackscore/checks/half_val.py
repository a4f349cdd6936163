"""Are the predictions of the second half of a video, and the ground truth of all of it?"""

import re
from collections.abc import Iterator

from trackscore.checks.finding import Finding
from trackscore.checks.sample import Sample, spread
from trackscore.protocols.benchmarks.mot_challenge import MOT_CLASSES
from trackscore.protocols.half_val import (
    TRAINING_HALF,
    is_official,
    training_frames,
    validation_frames,
    video_length,
)
from trackscore.protocols.options.filters import frame_range
from trackscore.protocols.plan import Plan
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.rows import Rows

_PROTOCOLS = {"mot16": "mot17-halfval", "mot17": "mot17-halfval", "mot20": "mot20-halfval"}
_SEQUENCE_NAME = re.compile(r"(mot(?:16|17|20))-[0-9]{2}(?![0-9])")
_SLACK = 0.1  # the share of the half by which a tracker may start late or stop early
_LEAST_FIT = 0.4
_CLEARLY_BETTER = 0.9  # the most that the first half may fit, as a share of the second half's fit


def half_val_results(gt: Rows, pred: Rows, plan: Plan) -> Iterator[Finding]:
    if not (len(gt) and len(pred)):
        return
    if plan.benchmark.half_val:
        if TRAINING_HALF in dict(pred.origin.skipped) and not is_official(gt):
            yield _perhaps_cut_twice(plan)
        return
    length = video_length(gt)
    skipped, half = training_frames(length), validation_frames(length)
    first, last, slack = int(pred.frame[0]), int(pred.frame[-1]), _SLACK * half
    renumbered = first <= 1 + slack and half - slack <= last <= skipped
    as_in_the_video = skipped <= first <= skipped + 1 + slack and length - slack <= last <= length
    if not (renumbered or as_in_the_video) or half < 2 or gt.frame[0] >= skipped:
        return
    protocol = _protocol_for(gt, plan)
    if protocol and (
        _fits_second_half(gt, pred, skipped) if renumbered else frame_range(plan).first < skipped
    ):
        evidence = (
            f"The predictions look like half-val results: their frames {first}-{last} are the second half of a "
            f"video whose ground truth has {length:,} frames. Score them with --protocol {protocol}."
        )
        yield Finding("half-val", evidence, (("protocol", protocol),))


def _perhaps_cut_twice(plan: Plan) -> Finding:
    whole = plan.benchmark.name.removesuffix("-halfval")
    evidence = (
        "The predictions begin in the first half, and the video's length is none of the benchmark's, so the "
        f"ground truth may have been cut already. Only its second half is scored; --protocol {whole} scores all."
    )
    return Finding("half-val", evidence, (("protocol", whole),))


def _protocol_for(gt: Rows, plan: Plan) -> str | None:
    if gt.labels is None or not gt.labels.among(MOT_CLASSES).all():
        return None
    named = _SEQUENCE_NAME.search(f"{gt.origin.title} {gt.origin.name}".lower())
    return _PROTOCOLS.get(named[1] if named else plan.benchmark.name)


def _fits_second_half(gt: Rows, pred: Rows, skipped: int) -> bool:
    """A run that stopped halfway has the same frame numbers, but fits the first half."""
    if not (isinstance(gt.geometry, Boxes) and isinstance(pred.geometry, Boxes)):
        return False
    frames = spread(pred.frames(), len(pred))
    sample = Sample.of(pred, frames)
    first_half, second_half = (sample.fit(Sample.of(gt, frames + shift)) for shift in (0, skipped))
    return second_half >= _LEAST_FIT and first_half < _CLEARLY_BETTER * second_half
