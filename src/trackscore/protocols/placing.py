"""The reading options that move boxes in space and time, so that the two sides agree on both."""

from dataclasses import replace

from trackscore import limits
from trackscore.errors import InputError
from trackscore.protocols.protocol import Protocol
from trackscore.tracks.boxes import Boxes, Layout
from trackscore.tracks.rows import Rows


def place_gt(gt: Rows, protocol: Protocol) -> Rows:
    gt = with_layout(gt, protocol.gt_boxes, "--gt-boxes")
    return in_pixels(gt, protocol.image_size) if gt.origin.normalised and protocol.image_size else gt


def place_pred(pred: Rows, gt: Rows, protocol: Protocol) -> Rows:
    pred = with_layout(pred, protocol.pred_boxes, "--pred-boxes")
    image_size = protocol.image_size or gt.origin.image_size
    if gt.origin.normalised:
        # IoU is the same in fractions as in pixels, but only if both sides are in fractions.
        if not pred.origin.normalised and len(pred):
            raise _needs_image_size(gt)
    elif isinstance(protocol.pred_scale, tuple):
        pred = scaled(pred, protocol.pred_scale)
    elif pred.origin.normalised or protocol.pred_scale == "image":
        pred = in_pixels(pred, image_size)
    return shifted(pred, protocol.pred_frame_offset)


def with_layout(rows: Rows, layout: Layout | None, option: str) -> Rows:
    """Read the four numbers anew. Only "xywh" is ever assumed; any other layout was declared by the input."""
    if layout is None or layout == rows.boxes.layout:
        return rows
    if rows.boxes.layout != "xywh":
        raise InputError(
            f"{option} {layout}: {rows.origin.name} itself says that its boxes are {rows.boxes.layout}."
        )
    return replace(rows, geometry=Boxes(rows.boxes.values, layout))


def in_pixels(rows: Rows, image_size: tuple[float, float] | None) -> Rows:
    if image_size is None:
        raise _needs_image_size(rows)
    return replace(
        scaled(rows, image_size), origin=replace(rows.origin, normalised=False, image_size=image_size)
    )


def scaled(rows: Rows, factors: tuple[float, float]) -> Rows:
    return replace(rows, geometry=rows.geometry.scaled(factors))


def shifted(rows: Rows, offset: int) -> Rows:
    if not offset or not len(rows):
        return rows
    if max(abs(int(frame) + offset) for frame in rows.frame[[0, -1]]) >= limits.FRAME:
        raise InputError(f"{rows.origin.name}: --pred-frame-offset {offset} moves frames beyond ±2^62.")
    return replace(rows, frame=rows.frame + offset)


def _needs_image_size(rows: Rows) -> InputError:
    return InputError(
        f"{rows.origin.name}: the boxes are fractions of the image, whose size is not known. "
        "Give it with --image-size, as in --image-size 1920x1080."
    )
