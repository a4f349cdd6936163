"""The user's own similarity, called frame by frame."""

from collections.abc import Callable
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.arrays import Floats, Index
from trackscore.errors import InputError
from trackscore.immutable import immutable_value
from trackscore.matching.graph import Edges, offsets
from trackscore.matching.sequence import ROUNDING
from trackscore.similarity.measure import Measure
from trackscore.tracks.geometry.poses import Poses
from trackscore.tracks.rows import Rows


@immutable_value
class Custom(Measure):
    function: Callable[[Any, Any], Any]

    name = "custom"
    title = "similarity"

    def edges(self, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
        geometry = pred.geometry
        if isinstance(gt.geometry, Poses) and isinstance(geometry, Poses):
            geometry = geometry.on(gt.geometry.skeleton.nodes)
        true, predicted = gt.geometry.given(), geometry.given()
        counts, cols, values = np.zeros(len(gt), dtype=np.int64), [np.empty(0, dtype=np.int64)], [np.empty(0)]
        pairs = 0
        for step in np.flatnonzero((np.diff(gt_starts) > 0) & (np.diff(pred_starts) > 0)):
            rows, columns = slice(*gt_starts[step : step + 2]), slice(*pred_starts[step : step + 2])
            # Copies, so that the function cannot change what is scored.
            matrix = self._checked(true[rows].copy(), predicted[columns].copy(), int(gt.frame[rows.start]))
            similar = matrix > 0
            counts[rows] = similar.sum(axis=1)
            cols.append(columns.start + similar.nonzero()[1])
            values.append(matrix[similar])
            pairs += len(values[-1])
            limits.refuse_past(limits.OVERLAPPING_PAIRS, pairs, "non-zero similarities", pred.origin.name)
        return Edges(offsets(counts), np.concatenate(cols).astype(np.int32), np.concatenate(values))

    def scale(self) -> dict[str, str]:
        return {"function": self._called}

    def match_rule(self, threshold: float) -> str:
        return f"{self._called} >= {threshold:g}"

    @property
    def _called(self) -> str:
        function = getattr(self.function, "func", self.function)
        return getattr(function, "__name__", type(function).__name__)

    def _checked(self, true: Any, predicted: Any, frame: int) -> Floats:
        given, where = self.function(true, predicted), f"The similarity {self._called}, in frame {frame},"
        try:
            matrix = np.asarray(given, dtype=np.float64)
        except (TypeError, ValueError):
            raise InputError(f"{where} gave {type(given).__name__}, not a matrix of numbers.") from None
        if matrix.shape != (len(true), len(predicted)):
            raise InputError(
                f"{where} gave shape {matrix.shape}. It is given the frame's true and predicted shapes, and must "
                f"give a value for each pair: {(len(true), len(predicted))}."
            )
        outside = ~((matrix >= -ROUNDING) & (matrix <= 1 + ROUNDING))
        if outside.any():
            raise InputError(f"{where} gave {matrix[outside][0]}, but must lie in [0, 1].")
        return matrix
