"""Which rows of a class can match at all: what the checks of content start from."""

from typing import Self

import numpy as np

from trackscore.arrays import Mask
from trackscore.immutable import immutable
from trackscore.matching.assignment import EPSILON
from trackscore.matching.graph import rows_reaching
from trackscore.matching.prepared import Prepared


@immutable
class Overlaps:
    scored: Prepared
    floor: float  # the least similarity of a match
    close: int  # how many pairs reach it
    found: Mask  # (true rows,) whether some prediction is close enough
    right: Mask  # (predicted rows,) whether some true row is
    n_found: int
    n_right: int

    @classmethod
    def of(cls, scored: Prepared, threshold: float) -> Self:
        floor = threshold - EPSILON
        close, found, right = rows_reaching(scored.graph, floor)
        return cls(
            scored, floor, close, found, right, int(np.count_nonzero(found)), int(np.count_nonzero(right))
        )
