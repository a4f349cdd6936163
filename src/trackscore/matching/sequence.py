"""A sequence given as the caller's own ids and similarity matrices."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from trackscore import limits
from trackscore.arrays import Floats, Index, Ints
from trackscore.errors import InputError
from trackscore.matching.graph import Edges, Graph, Side, offsets, owners
from trackscore.matching.prepared import Prepared, Timeline
from trackscore.tracks.geometry.declaration import Geometry
from trackscore.tracks.names import Names
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows, first_repeat

# How far a similarity may stray outside [0, 1]: enough for one computed in single precision.
ROUNDING = 1e-6


@dataclass(frozen=True, init=False, eq=False, repr=False)
class MOTSequence:
    """Ids and similarities, timestep by timestep.

    `gt_ids[t]` and `pred_ids[t]` are integer arrays without repeats, and `similarity[t]` is their
    (n_gt, n_pred) matrix in [0, 1]. `resets` lists the timesteps at which a new video starts.
    A similarity that is negative by a rounding error counts as 0.
    The arrays are copied; with `copy=False` they are shared if possible, and a later edit changes the score.

    >>> seq = MOTSequence([[1], [1]], [[7], []], [[[0.9]], []])
    >>> len(seq), seq.similarity[1].shape
    (2, (1, 0))
    """

    gt_ids: list[Ints]
    pred_ids: list[Ints]
    similarity: list[Floats]
    resets: tuple[int, ...]

    def __init__(
        self,
        gt_ids: Iterable[ArrayLike],
        pred_ids: Iterable[ArrayLike],
        similarity: Iterable[ArrayLike],
        resets: Iterable[int] = (),
        *,
        copy: bool = True,
    ) -> None:
        gt, pred, matrices = _timesteps(gt_ids, pred_ids, similarity, copy)
        object.__setattr__(self, "gt_ids", gt)
        object.__setattr__(self, "pred_ids", pred)
        object.__setattr__(self, "similarity", matrices)
        object.__setattr__(self, "resets", _resets(resets, len(gt)))
        # Building the graph is what checks the values, in a few passes over the whole sequence.
        _prepared(gt, pred, matrices, self.resets)

    def __len__(self) -> int:
        return len(self.gt_ids)

    def __repr__(self) -> str:
        return f"<MOTSequence of {len(self)} timesteps>"


def relabel_contiguous(seq: MOTSequence) -> MOTSequence:
    """The same sequence with ids 0..n-1 on each side, in the sorted order of the originals.

    >>> relabel_contiguous(MOTSequence([[70, 5]], [[]], [[]])).gt_ids
    [array([1, 0])]
    """
    graph = prepare(seq).graph
    gt, pred = (np.split(side.track, side.starts[1:])[:-1] for side in (graph.gt, graph.pred))
    return MOTSequence(gt, pred, seq.similarity, seq.resets)


def prepare(seq: MOTSequence) -> Prepared:
    """The sparse form of the sequence's arrays, which callers may have edited."""
    arrays = _timesteps(seq.gt_ids, seq.pred_ids, seq.similarity, copy=False)
    return _prepared(*arrays, _resets(seq.resets, len(seq)))


def _prepared(
    gt_ids: list[Ints], pred_ids: list[Ints], matrices: list[Floats], resets: tuple[int, ...]
) -> Prepared:
    gt_rows, gt = _side(gt_ids, "gt_ids")
    pred_rows, pred = _side(pred_ids, "pred_ids")
    timeline = Timeline(np.arange(len(matrices)), len(matrices), resets=resets)
    column_major = np.array(list(map(_is_column_major, matrices)), dtype=np.bool_)
    return Prepared(Graph(gt, pred, _edges(matrices, gt, pred), column_major), timeline, gt_rows, pred_rows)


def _timesteps(
    gt_ids: Iterable[ArrayLike], pred_ids: Iterable[ArrayLike], similarity: Iterable[ArrayLike], copy: bool
) -> tuple[list[Ints], list[Ints], list[Floats]]:
    # Each is copied as it arrives, since a generator may fill one buffer again and again.
    gt = [_ids(ids, "gt_ids", step, copy) for step, ids in enumerate(gt_ids)]
    pred = [_ids(ids, "pred_ids", step, copy) for step, ids in enumerate(pred_ids)]
    given = [_numbers(matrix, step, copy) for step, matrix in enumerate(similarity)]
    if not len(gt) == len(pred) == len(given):
        raise InputError(
            f"timestep {min(len(gt), len(pred), len(given))}: gt_ids, pred_ids and similarity must have "
            f"the same length, not {len(gt)}, {len(pred)} and {len(given)}."
        )
    return gt, pred, [_matrix(given[t], (len(gt[t]), len(pred[t])), t) for t in range(len(given))]


def _ids(given: ArrayLike, name: str, step: int, copy: bool) -> Ints:
    try:
        ids = np.asarray(given)
        if ids.dtype == np.int64 and ids.ndim == 1:
            return ids.copy() if copy else ids
        with np.errstate(invalid="ignore"):
            whole = ids.astype(np.int64)
        if ids.size == 0 or (ids.ndim == 1 and ids.dtype.kind in "iufO" and np.array_equal(whole, ids)):
            return whole.reshape(-1)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"timestep {step}: {name} must be a one-dimensional array of 64-bit integers.")


def _numbers(given: ArrayLike, step: int, copy: bool) -> Floats:
    try:
        matrix = np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"timestep {step}: similarity is not a matrix of numbers.") from None
    # The layout decides the order of HOTA's sums, and so its last bit.
    return matrix.copy("F" if _is_column_major(matrix) else "C") if copy else matrix


def _is_column_major(matrix: Floats) -> bool:
    return matrix.ndim == 2 and 0 < abs(matrix.strides[0]) < abs(matrix.strides[1])


def _matrix(matrix: Floats, shape: tuple[int, int], step: int) -> Floats:
    if matrix.size == 0 and 0 in shape:
        return matrix.reshape(shape)
    if matrix.shape != shape:
        raise InputError(f"timestep {step}: similarity has shape {matrix.shape}, but the ids need {shape}.")
    return matrix


def _resets(given: Iterable[int], length: int) -> tuple[int, ...]:
    resets = list(given)
    for reset in resets:
        if not isinstance(reset, Integral) or not 0 <= reset < length:
            raise InputError(f"timestep {reset}: a reset must be a whole number from 0 to {length - 1}.")
    return tuple(sorted({int(reset) for reset in resets}))


def _side(ids_by_step: list[Ints], name: str) -> tuple[Rows, Side]:
    starts = offsets(np.array([len(ids) for ids in ids_by_step], dtype=np.int64))
    ids = Names.of_integers(np.concatenate([np.empty(0, dtype=np.int64), *ids_by_step]))
    step = owners(starts).astype(np.int64)
    if repeat := first_repeat(step, ids):
        raise InputError(f"timestep {step[repeat[0]]}: {name} repeats the id {ids.text(repeat[0])}.")
    rows = Rows(step, ids, Geometry(), np.arange(len(step), dtype=np.int32), Origin(name))
    return rows, Side.of(starts, ids.codes, len(ids.values))


def _edges(matrices: list[Floats], gt: Side, pred: Side) -> Edges:
    row_step = gt.steps()
    widths = np.diff(pred.starts)[row_step]
    row_offsets = np.concatenate([[0], np.cumsum(widths, dtype=np.int64)])
    flat = np.concatenate([np.empty(0), *(matrix.ravel() for matrix in matrices)])
    if flat.size and not -ROUNDING <= flat.min() <= flat.max() <= 1 + ROUNDING:
        bad = np.flatnonzero(~((flat >= -ROUNDING) & (flat <= 1 + ROUNDING)))[0]
        step = row_step[np.searchsorted(row_offsets, bad, side="right") - 1]
        raise InputError(f"timestep {step}: similarity must be finite and in [0, 1], not {flat[bad]}.")
    cells = np.flatnonzero(flat > 0)
    limits.refuse_past(limits.OVERLAPPING_PAIRS, len(cells), "non-zero similarities", "MOTSequence")
    indptr: Index = np.searchsorted(cells, row_offsets).astype(np.int32)
    pred_row = cells + np.repeat(pred.starts[row_step] - row_offsets[:-1], np.diff(indptr))
    return Edges(indptr, pred_row.astype(np.int32), flat[cells])
