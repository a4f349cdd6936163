"""A few frames of a sequence, on which another reading of the input can be tried in a fraction of a millisecond."""

from typing import Self

import numpy as np

from trackscore.arrays import Floats, Index, Ints
from trackscore.errors import InputError
from trackscore.immutable import immutable
from trackscore.matching.graph import Edges, offsets
from trackscore.similarity.boxes import BoxIoU
from trackscore.similarity.custom import Custom
from trackscore.similarity.measure import Measure
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.rows import Rows

_MOST_FRAMES, _FEWEST_FRAMES, _ENOUGH_ROWS = 64, 4, 1200


@immutable
class Sample:
    """The rows of one side in some frames."""

    rows: Rows
    starts: Index
    measure: Measure

    @classmethod
    def of(cls, rows: Rows, frames: Ints, measure: Measure | None = None) -> Self:
        first = rows.frame.searchsorted(frames)
        sizes = rows.frame.searchsorted(frames, side="right") - first
        starts = offsets(sizes)
        return cls(
            rows.take(np.arange(starts[-1]) + np.repeat(first - starts[:-1], sizes)),
            starts,
            measure or BoxIoU(),
        )

    def edges(self, pred: "Sample") -> Edges:
        return self.measure.edges(self.rows, self.starts, pred.rows, pred.starts)

    def best(self, pred: "Sample") -> Floats:
        """Each of our rows' greatest similarity to a prediction."""
        best = np.zeros(len(self.rows))
        try:
            edges = self.edges(pred)
        except InputError:
            # A reading under which everything overlaps is not the right one.
            return best
        overlapped = edges.indptr[1:] > edges.indptr[:-1]
        best[overlapped] = np.maximum.reduceat(edges.similarity, edges.indptr[:-1][overlapped])
        return best

    def fit(self, pred: "Sample") -> float:
        return float(self.best(pred).mean()) if len(self.rows) and len(pred.rows) else 0.0


def measure_for_samples(gt: Rows, pred: Rows, measure: Measure) -> Measure | None:
    """None for a user's function, which may be slow or keep state, and so sees only the pairs that are scored."""
    if isinstance(measure, Custom):
        return None
    return BoxIoU() if isinstance(gt.geometry, Boxes) and isinstance(pred.geometry, Boxes) else measure


def spread(frames: Ints, rows: int, most: int = _MOST_FRAMES) -> Ints:
    """Some of the frames, evenly spaced, given how many rows they hold in all."""
    wanted = min(most, max(_FEWEST_FRAMES, _ENOUGH_ROWS * len(frames) // rows))
    return (
        frames if len(frames) <= wanted else frames[(2 * np.arange(wanted) + 1) * len(frames) // (2 * wanted)]
    )
