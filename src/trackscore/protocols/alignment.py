"""Aligning a side that counts frames from 0 with one that counts from 1, where the user gave no offset."""

from typing import Literal

from trackscore.immutable import immutable_value
from trackscore.tracks.numbering import declared_first_frame, declared_last_frame, holds_frame_zero
from trackscore.tracks.rows import Rows


@immutable_value
class Alignment:
    offset: int  # to add to the predictions' frames
    reason: str
    # If not, the offset holds only if the other side counts from 1, which nothing shows.
    is_certain: bool = True
    # What the frame numbers add to the formats' word: as numbered, a frame lies "outside" the video; or, once
    # moved, the two sides "end together".
    support: Literal["outside", "end together"] | None = None


def alignment(gt: Rows, pred: Rows) -> Alignment | None:
    """None if the frame numbers are to be taken as they are."""
    # Text is one format, but its header may show a tool that counts from 0.
    kinds = {(rows.origin.format, rows.origin.pictures_from_zero) for rows in (gt, pred)}
    if len(kinds) == 1 or not len(gt) or not len(pred):
        return None
    if gt.origin.format == "cvat":
        return _with_cvat(gt, pred, "the predictions", -1)
    if pred.origin.format == "cvat":
        return _with_cvat(pred, gt, "the ground truth", 1)
    true, predicted = declared_first_frame(gt), declared_first_frame(pred)
    if true is None or predicted is None or true == predicted:
        return None
    # A program may write another's format and keep its own numbers. Its last frame then gives that away.
    if predicted < true and not holds_frame_zero(pred) and pred.frame[-1] == declared_last_frame(gt):
        return None
    return Alignment(
        true - predicted,
        f"the ground truth's format counts from {true}, and the predictions' from {predicted}",
        support=_support(gt, pred, true - predicted),
    )


def _support(gt: Rows, pred: Rows, offset: int) -> Literal["outside", "end together"] | None:
    from_zero, from_one = (pred, gt) if offset > 0 else (gt, pred)
    last = declared_last_frame(from_zero)
    if (offset > 0 and holds_frame_zero(pred)) or (last is not None and from_one.frame[-1] == last + 1):
        return "outside"
    return "end together" if pred.frame[-1] + offset in (declared_last_frame(gt), gt.frame[-1]) else None


def _with_cvat(cvat: Rows, other: Rows, side: str, offset: int) -> Alignment | None:
    declared, last = declared_first_frame(other), declared_last_frame(cvat)
    if declared == 0 or holds_frame_zero(other):
        return None
    if declared == 1:
        support = _support(cvat, other, offset) if offset < 0 else _support(other, cvat, offset)
        return Alignment(offset, f"CVAT counts from 0, and the format of {side} from 1", support=support)
    if last is not None and other.frame[-1] == last + 1:
        reason = f"CVAT counts from 0, and the last frame of {side} is one past CVAT's last"
        return Alignment(offset, reason, support="outside")
    reason = (
        f"CVAT counts frames from 0, but nothing shows whether {other.origin.name} counts from 0 or from 1: "
        f"it runs from frame {other.frame[0]} to {other.frame[-1]}."
    )
    return Alignment(offset, reason, is_certain=False)
