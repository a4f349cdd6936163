"""Which rows of a class can match at all: what the checks of content start from."""

from typing import Self

import numpy as np

from trackscore.arrays import Mask
from trackscore.immutable import immutable
from trackscore.matching.assignment import EPSILON
from trackscore.matching.prepared import Prepared


@immutable
class Overlaps:
    scored: Prepared
    floor: float  # the least similarity of a match
    close: Mask  # (edges,)
    found: Mask  # (true rows,) whether some prediction is close enough
    right: Mask  # (predicted rows,) whether some true row is

    @classmethod
    def of(cls, scored: Prepared, threshold: float) -> Self:
        edges, floor = scored.graph.edges, threshold - EPSILON
        close = edges.similarity >= floor
        at = np.flatnonzero(close)
        found, right = np.zeros(len(scored.gt), np.bool_), np.zeros(len(scored.pred), np.bool_)
        found[edges.gt_row().take(at)] = True
        right[edges.pred_row.take(at)] = True
        return cls(scored, floor, close, found, right)
