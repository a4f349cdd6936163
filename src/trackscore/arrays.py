"""Names for the array types that the kernels take and give."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
# Rows, edges and tracks are numbered in 32 bits; the size limits keep them in range.
Index: TypeAlias = NDArray[np.int32]
