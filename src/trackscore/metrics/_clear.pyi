from trackscore.arrays import Index, Ints, Mask
from trackscore.matching.graph import Graph

def follow(
    graph: Graph, resets: tuple[int, ...], floor: float
) -> tuple[Index, Index, Mask, Index, float]: ...
def count_events(switched_from: Index, resumed: Mask) -> tuple[int, int]: ...
def count_objects(
    n_matches: Index, lengths: Ints, lost: float, tracked: float
) -> tuple[int, int, int, int]: ...
