from trackscore.arrays import Floats, Index, Mask
from trackscore.matching.graph import Side
from trackscore.matching.partners import StepSolver

def cheapest(costs: Floats) -> Index: ...
def follow(
    gt: Side,
    pred: Side,
    indptr: Index,
    pred_row: Index,
    distance: Floats,
    solve: StepSolver,
    solve_always: bool,
) -> tuple[Index, Mask, Index]: ...
