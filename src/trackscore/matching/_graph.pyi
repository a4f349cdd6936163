import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats, Index, Ints, Mask

def restrict(
    indptr: Index,
    cols: Index,
    similarity: Floats,
    keep_row: NDArray[np.uint8],
    keep_col: NDArray[np.uint8],
    new_col: Index,
) -> tuple[Index, Index, Floats]: ...
def group_by_tracks(
    indptr: Index, cols: Index, gt_track: Index, pred_track: Index, gt_track_starts: Index, n_pred_tracks: int
) -> tuple[Index, Index, Index]: ...
def rows_reaching(
    indptr: Index, cols: Index, similarity: Floats, floor: float, n_cols: int
) -> tuple[int, Mask, Mask]: ...
def track_ends(track: Index, n_tracks: int) -> tuple[Ints, Ints]: ...
def track_lengths(track: Index, n_tracks: int) -> Ints: ...
def count_at_least(group: Index, value: Floats, floor: float, n_groups: int) -> Index: ...
