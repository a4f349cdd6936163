"""Choosing among what a tracker gives for each row: boxes, or else poses or masks."""

from dataclasses import replace
from typing import Any

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.coco.polygons import filled
from trackscore.protocols.options.placing import IMAGE_SIZE
from trackscore.protocols.plan import Plan
from trackscore.tracks.building import with_coordinates
from trackscore.tracks.columns import Columns
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.poses import Poses
from trackscore.tracks.rows import Rows
from trackscore.tracks.spare_columns import MASKS, POSES, SPARE


def in_common_shapes(gt: Rows, pred: Rows, plan: Plan) -> tuple[Rows, Rows]:
    """The kind of shape that the similarity needs, or else the kind that the other side has."""
    if gt.flags.keys().isdisjoint(SPARE) and pred.flags.keys().isdisjoint(SPARE):
        return gt, pred
    return _like(gt, pred, plan), _like(pred, gt, plan)


def _like(rows: Rows, other: Rows, plan: Plan) -> Rows:
    kind = plan.read_options.shapes or other.geometry.kind
    if kind == Poses.kind and POSES in rows.flags and len(rows):
        rows = _as_poses(rows, other, plan)
    if kind == Masks.kind and MASKS in rows.flags and len(rows):
        rows = _as_masks(rows, other, plan)
    return replace(rows, flags={name: column for name, column in rows.flags.items() if name not in SPARE})


def _as_poses(rows: Rows, other: Rows, plan: Plan) -> Rows:
    nodes = np.stack(rows.flags[POSES].tolist())
    scores = nodes[..., 2] if nodes.shape[2] == 3 else None
    poses = Poses.checked(
        nodes[..., :2], "keypoints", Columns(rows.origin, rows.source_line), node_scores=scores
    )
    if rows.origin.normalised:
        # Unlike IoU, distances are not the same in fractions of the image.
        size = _image_size(rows, other, plan)
        poses = poses.scaled(size)
        rows = replace(rows, origin=replace(rows.origin, normalised=False, image_size=size))
    return with_coordinates(replace(rows, geometry=poses))


def _as_masks(rows: Rows, other: Rows, plan: Plan) -> Rows:
    masks: Any = rows.flags[MASKS]
    if rows.origin.normalised:
        size = _image_size(rows, other, plan)
        masks = [
            filled([(ring * size).ravel().tolist()], size, rows.at(row)) for row, ring in enumerate(masks)
        ]
        rows = replace(rows, origin=replace(rows.origin, normalised=False, image_size=size))
    return replace(rows, geometry=Masks.checked(masks, "masks", Columns(rows.origin, rows.source_line)))


def _image_size(rows: Rows, other: Rows, plan: Plan) -> tuple[float, float]:
    if size := plan[IMAGE_SIZE] or other.origin.image_size:
        return size
    if isinstance(other.geometry, Masks) and len(other):
        height, width = other.geometry.sizes[0].tolist()
        return width, height
    raise InputError(
        f"{rows.origin.name}: the labels are fractions of the image, whose size is not known. "
        "Give it with --image-size, as in --image-size 1920x1080."
    )
