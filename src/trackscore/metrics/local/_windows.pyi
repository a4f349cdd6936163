from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.metrics.local.windows import SideLayout

def slide(
    gt: SideLayout,
    pred: SideLayout,
    edge_starts: Index,
    edge_pair: Index,
    edge_matched: Mask,
    first: Ints,
    end: Ints,
    repeats: Floats,
    official_ties: bool,
) -> tuple[Floats, Floats, Floats]: ...
