from trackscore.arrays import Floats, Index

def overlaps(
    gt: Floats, gt_starts: Index, pred: Floats, pred_starts: Index, most: int
) -> tuple[Index, Index, Floats] | None: ...
