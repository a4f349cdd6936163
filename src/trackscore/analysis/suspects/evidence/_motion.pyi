import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats, Index, Ints

class Motion:
    def __init__(
        self,
        time: Floats,
        step: Index,
        first: Index,
        last: Index,
        centre: Floats,
        drift: Floats,
        span: Floats,
        log_size: Floats,
        nodes: NDArray[np.float32],
        velocity_rows: int,
    ) -> None: ...
    def differences(self, earlier: Ints, later: Ints) -> Floats: ...
    def expect(self, lags: Floats, usual: Floats) -> None: ...
    def likelihoods(self, earlier: Ints, later: Ints) -> Floats: ...
    def predecessors(
        self, starts: Ints, ends: Ints, label: Index, remembered: int
    ) -> tuple[Ints, Floats]: ...
