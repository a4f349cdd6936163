"""The options that leave some frames, places or rows out of the score."""

import re
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from trackscore import limits
from trackscore.arrays import Ints, Mask
from trackscore.errors import InputError
from trackscore.formats.benchmarks.clips import COVERED
from trackscore.immutable import immutable_value
from trackscore.protocols.options import values
from trackscore.protocols.options.declaration import Filter, Option, option_text
from trackscore.protocols.options.regions import Region, in_any, parse_regions
from trackscore.tracks.labelled import labelled_frames
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows

if TYPE_CHECKING:
    from trackscore.protocols.plan import Plan

_RANGE = re.compile(r"(-?[0-9]{1,19})?\s*(?:[-:,\u2013]|\.\.)\s*(-?[0-9]{1,19})?")
_STEP = re.compile(r"(.*?)\s*/\s*([0-9]{1,18})")


@immutable_value
class FrameRange:
    """Inclusive. An open end is the limit on frames. Steps are counted from the first frame."""

    first: int = -limits.FRAME
    last: int = limits.FRAME
    step: int = 1

    def __str__(self) -> str:
        ends = "-".join("" if abs(end) == limits.FRAME else str(end) for end in (self.first, self.last))
        return ends if self.step == 1 else f"{ends}/{self.step}"

    def holds(self, frames: Ints) -> Mask:
        inside = (self.first <= frames) & (frames <= self.last)
        return inside if self.step == 1 else inside & (frames % self.step == self.first % self.step)

    def among(self, frames: Ints) -> Ints:
        """`frames` are in order."""
        if self is ALL_FRAMES:
            return frames
        inside = frames[slice(*frames.searchsorted([self.first, self.last + 1]))]
        return inside if self.step == 1 else inside[self.holds(inside)]

    def between(self, first: int, last: int) -> range:
        """
        >>> FrameRange(1, 20, 3).between(5, 99)
        range(7, 21, 3)
        """
        first = max(first, self.first)
        return range(first + (self.first - first) % self.step, min(last, self.last) + 1, self.step)


ALL_FRAMES = FrameRange()


def parse_frames(given: Any) -> FrameRange | Literal["labelled", "all"]:
    """
    >>> [str(parse_frames(each)) for each in ("50..100", (50, None), range(1, 11, 3), "labeled")]
    ['50-100', '50-', '1-10/3', 'labelled']
    """
    ends: Any = given
    step = 1
    if isinstance(given, str):
        text = given.strip().lower()
        if text in ("labelled", "labeled", "all"):
            return "all" if text == "all" else "labelled"
        if stepped := _STEP.fullmatch(text):
            text, step = stepped[1], int(stepped[2])
        match = _RANGE.fullmatch(f"{text}-{text}" if text.isdecimal() else text)
        ends = [end and int(end) for end in match.groups()] if match else []
    elif isinstance(given, range):
        ends, step = (given.start, given.stop - 1), given.step
    elif isinstance(given, Integral):
        ends = (given, given)
    if isinstance(ends, list | tuple) and len(ends) == 2 and list(ends) != [None, None]:
        first, last = (
            limit * limits.FRAME if end is None else end for limit, end in zip((-1, 1), ends, strict=True)
        )
        whole = isinstance(first, Integral) and isinstance(last, Integral)
        steps_fit = step == 1 or (1 < step < limits.FRAME and ends[0] is not None)
        if whole and steps_fit and -limits.FRAME <= int(first) <= int(last) <= limits.FRAME:
            return FrameRange(int(first), int(last), step)
    raise values.BadValueError("FIRST-LAST, such as 50-100, FIRST-LAST/STEP or 'labelled'", given)


def frame_range(plan: "Plan") -> FrameRange:
    frames = plan[FRAMES]
    return frames if isinstance(frames, FrameRange) else ALL_FRAMES


def labelled_only(plan: "Plan") -> bool:
    """Whether frames without ground truth are left out."""
    return plan[FRAMES] == "labelled" or (plan.benchmark.labelled_only and plan[FRAMES] != "all")


def covered_frames(gt: Rows, plan: "Plan") -> Ints | None:
    """The only frames to score, if the ground truth says that no others were labelled, as a CVAT job does."""
    return None if plan[FRAMES] == "all" else gt.origin.facts.get(COVERED)


def _other_frames(rows: Rows, gt: Rows, plan: "Plan") -> Mask | None:
    outside = None
    if isinstance(frames := plan[FRAMES], FrameRange):
        outside = ~frames.holds(rows.frame)
    labelled = labelled_frames(gt) if labelled_only(plan) else covered_frames(gt, plan)
    if labelled is not None and rows is not gt:
        unlabelled = ~np.isin(rows.frame, labelled)
        return unlabelled if outside is None else outside | unlabelled
    return outside


FRAMES: Option[FrameRange | Literal["labelled", "all"] | None] = Option(
    "frames",
    "RANGE",
    "Use only these frames: 1-300 (inclusive), 50- (to the end), 1-/3 (every third), 'labelled' (those with "
    "ground truth) or 'all'.",
    parse=parse_frames,
    default=None,
    key="frames",
    signed=lambda plan: str(plan[FRAMES] or ("labelled" if labelled_only(plan) else "all")),
    always_signed=True,
    filter=Filter(reason("frames", "outside the frames scored"), _other_frames),
)


def _low_scores(pred: Rows, gt: Rows, plan: "Plan") -> Mask | None:
    minimum = plan[MIN_SCORE]
    return None if minimum is None else under_min_score(pred, minimum)


def under_min_score(pred: Rows, minimum: float) -> Mask:
    score, tracked = np.full(len(pred), np.nan) if pred.score is None else pred.score, pred.ids.codes >= 0
    if (unknown := tracked & np.isnan(score)).any():
        raise InputError(
            f"{pred.at(int(unknown.argmax()))}: --min-score needs a score, as does a sweep; the row has none."
        )
    # In single precision, which detectors use, a score of 0.7 is a little under 0.7.
    with np.errstate(over="ignore"):
        on_cutoff = score == float(np.float32(minimum))
    return tracked & (score < minimum) & ~on_cutoff


def _or_all(value: float | None) -> str:
    return "all" if value is None else option_text(value)


MIN_SCORE: Option[float | None] = Option(
    "min_score",
    "X",
    "Drop predictions whose confidence is below this minimum.",
    parse=values.number,
    default=None,
    key="score",
    signed=lambda plan: _or_all(plan[MIN_SCORE]),
    always_signed=True,
    filter=Filter(reason("min-score", "under --min-score"), _low_scores, on_gt=False),
)


def _require_visibility(gt: Rows, pred: Rows, plan: "Plan") -> tuple[Rows, Rows]:
    if plan[MIN_VISIBILITY] is not None and len(gt):
        visibility = gt.flags.get("visibility")
        if visibility is None or not (visibility >= 0).any():
            raise InputError(
                f"{gt.origin.name}: --min-visibility needs a visibility (column 9), but there is none."
            )
    return gt, pred


MIN_VISIBILITY: Option[float | None] = Option(
    "min_visibility",
    "X",
    "Ignore ground truth whose visibility is below this minimum. A tracker may report it or miss it.",
    parse=values.fraction,
    default=None,
    key="vis",
    signed=lambda plan: _or_all(plan[MIN_VISIBILITY]),
    always_signed=True,
    adjust=_require_visibility,
)


def _outside_region(rows: Rows, gt: Rows, plan: "Plan") -> Mask | None:
    return ~in_any(plan[REGION], rows.geometry.feet) if plan[REGION] else None


def _in_ignore_region(rows: Rows, gt: Rows, plan: "Plan") -> Mask | None:
    return in_any(plan[IGNORE_REGION], rows.geometry.feet) if plan[IGNORE_REGION] else None


REGION: Option[tuple[Region, ...]] = Option(
    "region",
    "SHAPE",
    "Keep only the objects in this region: a box, LEFT,TOP,RIGHT,BOTTOM, or a polygon, X1,Y1,X2,Y2,X3,Y3 and so on. "
    "A box or a mask is judged by its bottom centre, and any other shape by its centre.",
    parse=parse_regions,
    default=(),
    repeatable=True,
    key="region",
    signed=lambda plan: values.abridged(plan[REGION], ";") or "all",
    always_signed=True,
    filter=Filter(reason("region", "outside --region"), _outside_region),
)
IGNORE_REGION: Option[tuple[Region, ...]] = Option(
    "ignore_region",
    "SHAPE",
    "Drop the objects in this region, which is given as for --region.",
    parse=parse_regions,
    default=(),
    repeatable=True,
    key="ignore",
    signed=lambda plan: values.abridged(plan[IGNORE_REGION], ";") or "none",
    always_signed=True,
    filter=Filter(reason("ignore-region", "in --ignore-region"), _in_ignore_region),
)
