from trackscore.arrays import Floats, Index

def match_steps(
    row_starts: Index,
    col_starts: Index,
    indptr: Index,
    cols: Index,
    weight: Floats,
    floor: float,
    official_ties: bool,
) -> Index: ...
def assign_steps(
    row_starts: Index,
    col_starts: Index,
    indptr: Index,
    cols: Index,
    weight: Floats,
    steps: Index,
    col_of_row: Index,
) -> None: ...
