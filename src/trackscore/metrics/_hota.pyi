from trackscore.arrays import Floats, Index, Ints
from trackscore.matching.graph import Graph, TrackPairs

def matching_weights(graph: Graph, pairs: TrackPairs) -> Floats: ...
def tally(
    chosen: Index, similarity: Floats, pair_of: Index, n_pairs: int, floors: Floats
) -> tuple[Ints, Index, Floats]: ...
def sum_over_matches(
    tpa: Index, gt_length: Ints, pred_length: Ints
) -> tuple[Ints, Floats, Floats, Floats]: ...
