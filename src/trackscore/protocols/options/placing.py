"""The options that move shapes so that the two sides measure in one way."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from trackscore.errors import InputError
from trackscore.protocols.options import values
from trackscore.protocols.options.declaration import HOW_TO_READ, Option
from trackscore.tracks.geometry.boxes import LAYOUTS, Boxes, Layout
from trackscore.tracks.rows import Rows
from trackscore.tracks.whole_pixels import scaled_to_pixels

if TYPE_CHECKING:
    from trackscore.protocols.plan import Plan


def with_layout(rows: Rows, layout: Layout | None, option: str) -> Rows:
    """Read the four numbers anew. Only "xywh" is ever assumed; any other layout was declared by the input."""
    if layout is None or not len(rows) or layout == rows.boxes.layout:
        return rows
    if rows.boxes.layout != "xywh":
        raise InputError(
            f"{option} {layout}: {rows.origin.name} itself says that its boxes are {rows.boxes.layout}."
        )
    return replace(rows, geometry=Boxes(rows.boxes.values, layout))


def _unless_assumed(layout: Layout | None) -> str | None:
    return None if layout == "xywh" else layout


GT_BOXES: Option[Layout | None] = Option(
    "gt_boxes",
    "LAYOUT",
    "The ground truth's box format: 'xywh' (default; left, top, width, height), 'xyxy' (corners) or 'cxcywh' "
    "(centre and size).",
    parse=values.one_of(*LAYOUTS),
    default=None,
    heading=HOW_TO_READ,
    key="gt-boxes",
    signed=lambda plan: _unless_assumed(plan[GT_BOXES]),
    adjust=lambda gt, pred, plan: (with_layout(gt, plan[GT_BOXES], "--gt-boxes"), pred),
)
PRED_BOXES: Option[Layout | None] = Option(
    "pred_boxes",
    "LAYOUT",
    "The predictions' box format, as for --gt-boxes.",
    parse=values.one_of(*LAYOUTS),
    default=None,
    heading=HOW_TO_READ,
    key="pred-boxes",
    signed=lambda plan: _unless_assumed(plan[PRED_BOXES]),
    may_differ=True,
    adjust=lambda gt, pred, plan: (gt, with_layout(pred, plan[PRED_BOXES], "--pred-boxes")),
)


def in_pixels(rows: Rows, image_size: tuple[float, float] | None) -> Rows:
    if image_size is None:
        raise _needs_image_size(rows)
    origin = replace(rows.origin, normalised=False, image_size=image_size)
    return replace(rows, geometry=scaled_to_pixels(rows.geometry, image_size), origin=origin)


def scaled(rows: Rows, factors: tuple[float, float]) -> Rows:
    return replace(rows, geometry=rows.geometry.scaled(factors))


def _in_one_unit(gt: Rows, pred: Rows, plan: "Plan") -> tuple[Rows, Rows]:
    """IoU is the same in fractions of the image as in pixels, but only if both sides are in fractions."""
    if size := plan[IMAGE_SIZE]:
        gt = (
            in_pixels(gt, size)
            if gt.origin.normalised
            else replace(gt, origin=replace(gt.origin, image_size=size))
        )
    in_fractions = pred.origin.normalised or plan[PRED_SCALE] == "image"
    if gt.origin.normalised:
        if len(pred) and not in_fractions:
            raise _needs_image_size(gt)
        return gt, pred
    # Where nothing gives the image's size, the user's factors may be that size.
    left_to_factors = isinstance(plan[PRED_SCALE], tuple) and gt.origin.image_size is None
    if in_fractions and len(pred) and not left_to_factors:
        return gt, in_pixels(pred, gt.origin.image_size)
    return gt, pred


def _needs_image_size(rows: Rows) -> InputError:
    return InputError(
        f"{rows.origin.name}: the boxes are fractions of the image, whose size is not known. "
        "Give it with --image-size, as in --image-size 1920x1080."
    )


def _size(given: Any) -> tuple[float, float]:
    pair = values.factors(given)
    if len(pair) != 2:
        raise values.BadValueError("a width and a height, such as 1920x1080", given)
    return pair[0], pair[1]


IMAGE_SIZE: Option[tuple[float, float] | None] = Option(
    "image_size",
    "WxH",
    "The image's width and height, for Ultralytics' labels and for --pred-scale image.",
    parse=_size,
    default=None,
    heading=HOW_TO_READ,
    key="image",
    may_differ=True,
    adjust=_in_one_unit,
)


def _scale(given: Any) -> tuple[float, float] | Literal["image"] | None:
    """
    >>> _scale("2"), _scale("1920x1080"), _scale("1080/720")
    ((2.0, 2.0), (1920.0, 1080.0), (1.5, 1.5))
    """
    if isinstance(given, str) and given.strip().lower() == "image":
        return "image"
    factors = values.factors(given)
    if len(factors) not in (1, 2):
        raise values.BadValueError(
            "a positive factor, one for each axis such as 1920,1080, or 'image'", given
        )
    return None if set(factors) == {1} else (factors[0], factors[-1])


def _scaled_predictions(gt: Rows, pred: Rows, plan: "Plan") -> tuple[Rows, Rows]:
    factors = plan[PRED_SCALE]
    return gt, scaled(pred, factors) if isinstance(factors, tuple) and len(pred) else pred


PRED_SCALE: Option[tuple[float, float] | Literal["image"] | None] = Option(
    "pred_scale",
    "F",
    "Scale the predictions: one factor (1.5), one for each axis (1.5,2), or 'image' for boxes given as fractions.",
    parse=_scale,
    default=None,
    heading=HOW_TO_READ,
    key="pred-scale",
    may_differ=True,
    adjust=_scaled_predictions,
)
