"""Do the two sides cover the same frames?

`scored_gt` and `scored_pred` have the frame of every row, in order; `gt_frames` and `pred_frames` have each frame once.
"""

from collections.abc import Collection, Iterator

import numpy as np

from trackscore.arrays import Ints
from trackscore.checks.finding import Finding, Fix
from trackscore.matching.prepared import Prepared
from trackscore.protocols.options.filters import FRAMES, FrameRange, frame_range
from trackscore.protocols.plan import Plan
from trackscore.tracks.numbering import declared_last_frame
from trackscore.tracks.rows import Rows, distinct_frames
from trackscore.wording import counted

_NOTABLE_SHARE = 0.2
_WARM_UP_FRAMES = 3  # that a tracker may take to confirm its first tracks
_FEWEST_STRIDES = 4
# By how many objects were being followed, up to three: the frames that they must stay in view, unreported.
_TELLING_SILENCE = {1: 10, 2: 5, 3: 3}


def stopped_early(
    scored_gt: Ints, pred_frames: Ints, classes: Collection[Prepared], plan: Plan
) -> Iterator[Finding]:
    """Every track ends at once, while the objects stay in view for longer than the tracker was ever silent."""
    last = pred_frames.item(-1)
    if scored_gt.item(-1) - last < min(_TELLING_SILENCE.values()):
        return
    gt_frames = distinct_frames(scored_gt)
    steps = gt_frames.searchsorted(pred_frames, side="right")
    longest_silence = int(np.diff(steps).max(initial=1)) - 1
    # A file that was cut off may hold only some rows of its last frame.
    since = int(pred_frames[-2:][0])
    stays = sorted((stay for each in classes for stay in _stays(each, since, last, plan)), reverse=True)
    abrupt = any(
        len(stays) >= objects and stays[objects - 1] >= frames
        for objects, frames in _TELLING_SILENCE.items()
        if objects > 1 or not longest_silence
    )
    if abrupt and len(gt_frames) - steps[-1] > 2 * longest_silence:
        missed = 1 - int(scored_gt.searchsorted(last, side="right")) / len(scored_gt)
        evidence = (
            f"The predictions stop at frame {last}, with {counted(len(stays), 'tracked object')} still in view, but "
            f"the ground truth runs to frame {gt_frames[-1]}, so {missed:.1%} of it can only be missed. If the "
            "tracker died or its file was cut short, run it again."
        )
        late = int(scored_gt.searchsorted(pred_frames[0])) >= _NOTABLE_SHARE * len(scored_gt)
        first = int(pred_frames[0] if late else min(pred_frames[0], scored_gt[0]))
        yield Finding("stopped-early", evidence, _cropped(first, last, plan), symptom=True)


def _stays(scored: Prepared, since: int, last: int, plan: Plan) -> list[int]:
    """For each object that was followed in the frames from `since` to `last`, in how many later ones it is seen."""
    edges, track = scored.graph.edges, scored.graph.gt.track
    first_row, end = scored.gt.frame.searchsorted([since, last + 1])
    rows = np.repeat(np.arange(first_row, end), np.diff(edges.indptr[first_row : end + 1]))
    followed = np.zeros(len(scored.graph.gt.lengths), dtype=np.bool_)
    close = edges.similarity[edges.indptr[first_row] : edges.indptr[end]] >= plan.threshold
    followed[track[rows[close]]] = True
    stays = np.bincount(track[end:], minlength=len(followed))[followed]
    return list(stays[stays > 0])


def past_last_frame(gt: Rows, scored_pred: Ints, plan: Plan) -> Iterator[Finding]:
    last = declared_last_frame(gt)
    if last is None or not len(scored_pred) or scored_pred[-1] <= last:
        return
    beyond = len(scored_pred) - int(scored_pred.searchsorted(last, side="right"))
    stated = "the seqLength of seqinfo.ini" if gt.origin.format in ("text", "mots") else "its stated length"
    evidence = (
        f"The predictions run to frame {scored_pred[-1]}, but the video ends at frame {last} by {stated}, "
        f"{gt.origin.length}. That makes {counted(beyond, 'false positive')}. Check that both sides are of one video."
    )
    fix = _cropped(last - (gt.origin.length or 0) + 1, last, plan) if beyond < len(scored_pred) else ()
    yield Finding("past-last-frame", evidence, fix, symptom=True)


def _cropped(first: int, last: int, plan: Plan) -> Fix:
    crop = frame_range(plan)
    return _with_range(FrameRange(crop.between(first, last).start, last, crop.step), plan)


def _at_stride(stride: int, scored_gt: Ints, pred: Ints, plan: Plan) -> Fix:
    """From frame 1 where it can be, and with an open end, so that one range suits sequences of any length."""
    crop = frame_range(plan)
    start = max(crop.first, min(1, int(scored_gt[0])))
    return _with_range(FrameRange(start + (int(pred[0]) - start) % stride, crop.last, stride), plan)


def _with_range(frames: FrameRange, plan: Plan) -> Fix:
    # A range would take the place of "labelled".
    return () if plan[FRAMES] == "labelled" else (("frames", frames),)


def partial_coverage(scored_gt: Ints, pred_frames: Ints, plan: Plan) -> Iterator[Finding]:
    first, last = pred_frames.item(0), pred_frames.item(-1)
    if first <= scored_gt.item(0) and scored_gt.item(-1) <= last and 2 * len(pred_frames) > last - first + 2:
        return
    gt_frames = distinct_frames(scored_gt)
    uncovered = 1 - float(np.diff(scored_gt.searchsorted([first, last + 1]))[0]) / len(scored_gt)
    frames_beyond = len(gt_frames) - int(np.diff(gt_frames.searchsorted([first, last + 1]))[0])
    stride = int(np.gcd.reduce(np.diff(pred_frames))) if len(pred_frames) > _FEWEST_STRIDES else 1
    if uncovered >= _NOTABLE_SHARE and (frames_beyond > _WARM_UP_FRAMES or uncovered >= 0.5):
        evidence = (
            f"The predictions span frames {first}-{last} but the ground truth {gt_frames[0]}-{gt_frames[-1]}, "
            f"so {uncovered:.0%} of the ground truth can only be missed."
        )
        fix = _cropped(first, last, plan) if uncovered < 1 else ()
        yield Finding("partial-coverage", evidence, fix, symptom=True)
    elif stride > 1 and (skipped := float(((scored_gt - first) % stride > 0).mean())) >= _NOTABLE_SHARE:
        evidence = (
            f"The predictions come only every {stride} frames, so {skipped:.0%} of the ground truth can only be "
            "missed. Run the tracker on every frame, or score only the frames that it saw."
        )
        fix = _at_stride(stride, scored_gt, pred_frames, plan) if skipped < 1 else ()
        yield Finding("partial-coverage", evidence, fix, symptom=True)


def unlabelled_frames(gt_frames: Ints, scored_pred: Ints) -> Iterator[Finding]:
    first, last = gt_frames.item(0), gt_frames.item(-1)
    if last - first + 1 == len(gt_frames) and first <= scored_pred.item(0) and scored_pred.item(-1) <= last:
        return
    pred_frames = distinct_frames(scored_pred)
    sizes = np.diff(scored_pred.searchsorted(pred_frames), append=len(scored_pred))
    unlabelled = gt_frames.take(gt_frames.searchsorted(pred_frames), mode="clip") != pred_frames
    share = float(sizes[unlabelled].sum()) / len(scored_pred)
    if share >= _NOTABLE_SHARE and unlabelled.sum() > 1:
        evidence = (
            f"The ground truth has nothing in {unlabelled.sum():,} of the {len(pred_frames):,} frames with "
            f"predictions, so {share:.0%} of the predictions can only be false positives. If those frames "
            "were never labelled, leave them out; mind that sparse labels hide switches."
        )
        fix = (("frames", "labelled"),) if share < 1 else ()
        yield Finding("sparse-ground-truth", evidence, fix, symptom=True)


def sparse_labels(gt_frames: Ints) -> Iterator[Finding]:
    """For formats in which only labelled frames are scored, unasked."""
    span = int(gt_frames[-1] - gt_frames[0]) + 1
    if len(gt_frames) < span / 2:
        evidence = (
            f"Only the {len(gt_frames):,} labelled frames of {span:,} are scored. Sparse labels hide switches: two "
            "tracks that swap and swap back between them look perfect. Give --frames labelled to accept that."
        )
        yield Finding("sparse-ground-truth", evidence, about_gt=True)
