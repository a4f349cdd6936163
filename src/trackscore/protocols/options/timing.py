"""The options that put the two sides on one clock."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from trackscore import limits
from trackscore.errors import InputError
from trackscore.protocols.options import values
from trackscore.protocols.options.declaration import HOW_TO_READ, Option
from trackscore.tracks.rows import Rows

if TYPE_CHECKING:
    from trackscore.protocols.plan import Plan


def _shifted_predictions(gt: Rows, pred: Rows, plan: "Plan") -> tuple[Rows, Rows]:
    offset = plan[PRED_FRAME_OFFSET]
    if not offset or not len(pred):
        return gt, pred
    if max(abs(int(frame) + offset) for frame in pred.frame[[0, -1]]) >= limits.FRAME:
        raise InputError(f"{pred.origin.name}: --pred-frame-offset {offset} moves frames beyond ±2^62.")
    return gt, replace(pred, frame=pred.frame + offset)


PRED_FRAME_OFFSET = Option(
    "pred_frame_offset",
    "N",
    "Add this to the predictions' frame numbers.",
    parse=values.whole,
    default=0,
    heading=HOW_TO_READ,
    key="pred-offset",
    may_differ=True,
    adjust=_shifted_predictions,
)

LISTED: tuple[Option[Any], ...] = (PRED_FRAME_OFFSET,)
