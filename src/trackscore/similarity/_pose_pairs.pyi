from typing import Any

from numpy.typing import NDArray

from trackscore.arrays import Floats, Index

def extents(poses: NDArray[Any], nodes: Index, spread: float) -> tuple[Floats, Floats]: ...
def measure(
    gt: NDArray[Any],
    gt_nodes: Index,
    area: Floats,
    pred: NDArray[Any],
    pred_nodes: Index,
    spread: Floats,
    indptr: Index,
    cols: Index,
    similarity: Floats,
) -> None: ...
def shared_node_distances(
    gt: NDArray[Any],
    gt_nodes: Index,
    pred: NDArray[Any],
    pred_nodes: Index,
    indptr: Index,
    cols: Index,
    distance: Floats,
) -> None: ...
