import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Index, Mask
from trackscore.matching.graph import Graph

def follow(
    graph: Graph, resets: NDArray[np.uint8], floor: float
) -> tuple[Index, Index, Mask, Index, float]: ...
