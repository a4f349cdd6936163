"""Arrays with a place for every animal in every frame, and NaN where it is absent, as rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trackscore import limits
from trackscore.arrays import Floats
from trackscore.errors import InputError
from trackscore.tracks.building import build_rows
from trackscore.tracks.columns import as_array
from trackscore.tracks.geometry.poses import Skeleton
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted

AXES = "frames x animals x 2 or 3, or frames x animals x nodes x 2 or 3"
_SAMPLE = 3_000  # places along each axis, to judge their order by
# Ratios of distances. An animal moves less in a frame than it lies from the next, and is seldom larger than that.
_STEP_RATIO, _SIZE_RATIO = 3, 1.5


def dense_rows(
    origin: Origin,
    shapes: NDArray[Any],
    *,
    frames: ArrayLike | None = None,
    ids: Sequence[Any] | None = None,
    skeleton: Skeleton | None = None,
    score: NDArray[Any] | None = None,
    node_scores: NDArray[Any] | None = None,
    form: str | None = None,
) -> Rows:
    """`shapes` is (frames, animals, numbers) points or boxes, or (frames, animals, nodes, 2 or 3) poses.

    Frames and ids count from 0 unless they are given. `score` is (frames, animals), and by default the mean of
    `node_scores`, which is (frames, animals, nodes).
    """
    names = np.arange(shapes.shape[1]) if ids is None else _one_for_each_animal(ids, shapes, origin)
    for name, given, wanted in (
        ("score", score, shapes.shape[:2]),
        ("node_scores", node_scores, shapes.shape[:-1]),
    ):
        if given is not None and given.shape != wanted:
            raise InputError(f"{origin.name}: {name} must have shape {wanted}, but has {given.shape}.")
    # A tracker that often starts new tracks leaves far more empty places than rows.
    present = np.nonzero(~np.isnan(shapes).all(axis=tuple(range(2, shapes.ndim))))
    frame = present[0] if frames is None else np.asarray(frames)[present[0]]
    node_scores = None if node_scores is None else node_scores[present]
    if score is not None:
        score = score[present]
    elif node_scores is not None:
        score = mean_score(node_scores)
    return build_rows(
        origin,
        frame=frame,
        ids=names[present[1]],
        shapes=shapes[present],
        form=form or ("keypoints" if shapes.ndim == 4 else "points"),
        skeleton=skeleton,
        node_scores=node_scores,
        # Tools fill unknown scores with 0 or NaN, and in ground truth a 0 would set the row aside.
        score=score if score is not None and np.nan_to_num(score).any() else None,
        source_line=frame.astype(np.int32),
        copy=False,
    )


def users_array_rows(
    origin: Origin,
    array: ArrayLike,
    *,
    start: int = 0,
    ids: Sequence[Any] | None = None,
    skeleton: Skeleton | None = None,
    score: ArrayLike | None = None,
    node_scores: ArrayLike | None = None,
) -> Rows:
    """Of an array that does not name its axes. Giving `ids` vouches for their order."""
    shapes = _numbers(array, "the array", origin)
    if not has_position_axes(shapes.shape):
        raise InputError(
            f"{origin.name}: the array must be {AXES}, but has shape {shapes.shape}. Put its axes in that order "
            "with numpy.transpose; for a single animal, add an axis with array[:, None]."
        )
    if shapes.ndim == 3 and (node_scores is not None or (skeleton and skeleton.nodes)):
        raise InputError(
            f"{origin.name}: an array of shape {shapes.shape} holds points, which have no nodes. If these are "
            "the nodes of a single animal, add an axis with array[:, None]."
        )
    if ids is None and (doubt := _doubt_about_axes(shapes)):
        raise InputError(
            f"{origin.name}: the array of shape {shapes.shape} may have its axes in another order: {doubt}. It must "
            f"be {AXES}. Reorder it with numpy.transpose; or, if it is right, name the animals, as in "
            "Tracks.from_array(array, ids=names) or numpy.savez(file, positions=array, ids=names)."
        )
    if not isinstance(start, int | np.integer) or abs(start) >= limits.FRAME:
        raise InputError(f"{origin.name}: start must be a frame number, not {quoted(start)}.")
    return dense_rows(
        origin,
        shapes,
        frames=np.arange(len(shapes)) + start,
        ids=ids,
        skeleton=skeleton,
        score=None if score is None else _numbers(score, "score", origin),
        node_scores=None if node_scores is None else _numbers(node_scores, "node_scores", origin),
    )


def has_position_axes(shape: tuple[int, ...]) -> bool:
    return len(shape) in (3, 4) and shape[-1] in (2, 3)


def mean_score(node_scores: Floats) -> Floats | None:
    """Of each row, over the nodes whose score is known."""
    known = (~np.isnan(node_scores)).sum(axis=1)
    return np.nansum(node_scores, axis=1) / np.where(known, known, np.nan) if known.any() else None


def _one_for_each_animal(ids: Sequence[Any], shapes: NDArray[Any], origin: Origin) -> NDArray[Any]:
    names = as_array(ids, "ids", origin, exact=True)
    if names.shape != shapes.shape[1:2]:
        raise InputError(
            f"{origin.name}: ids must name each of the {shapes.shape[1]:,} animals along the second axis, "
            f"but has shape {names.shape}."
        )
    return names


def _numbers(given: ArrayLike, name: str, origin: Origin) -> NDArray[Any]:
    if isinstance(given, np.ma.MaskedArray):
        given = np.where(np.ma.getmaskarray(given), np.nan, given.data)
    array = as_array(given, name, origin)
    if array.dtype.kind not in "iuf":
        raise InputError(
            f"{origin.name}: {name} must hold numbers, with NaN for what is absent, not {array.dtype}."
        )
    return array


def _doubt_about_axes(shapes: NDArray[Any]) -> str | None:
    """Tools order their axes in many ways, and a count of two or three fits any axis."""
    sample = shapes[:: len(shapes) // _SAMPLE + 1, :_SAMPLE]
    gaps = np.isnan(sample[..., :2])
    if (gaps[..., 0] != gaps[..., 1]).any():
        return "some positions have only one of x and y"
    frames, animals, *nodes = (
        _usual_step(shapes[:_SAMPLE, :_SAMPLE], axis) for axis in range(shapes.ndim - 1)
    )
    longer = [
        step for step, size in zip((animals, *nodes), shapes.shape[1:], strict=False) if size > len(shapes)
    ]
    if any(0 < _STEP_RATIO * step < frames for step in longer):
        return (
            "positions change far more along the first axis than along a longer one, which may be the frames"
        )
    if nodes and 0 < _SIZE_RATIO * animals < nodes[0]:
        return "the nodes of one animal lie further apart than the animals do"
    return None


def _usual_step(shapes: NDArray[Any], axis: int) -> float:
    """The mean distance between neighbours along an axis, or 0 if there are none."""
    with np.errstate(invalid="ignore", over="ignore"):
        steps = np.linalg.norm(np.diff(shapes[..., :2].astype(np.float64), axis=axis), axis=-1)
    steps = steps[np.isfinite(steps)]
    return float(steps.mean()) if len(steps) else 0.0
