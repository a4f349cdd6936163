import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Index, Ints

def first_repeat(frame: Ints, code: Index, n_codes: int) -> tuple[int, int] | None: ...
def stir(state: NDArray[np.uint64], words: NDArray[np.uint64]) -> None: ...
