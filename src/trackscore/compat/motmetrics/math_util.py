"""`motmetrics.math_util`."""

from typing import Any

import numpy as np


def quiet_divide(a: Any, b: Any) -> Any:
    """a / b, which is NaN or infinite where b is 0, without a warning."""
    with np.errstate(all="ignore"):
        return np.true_divide(a, b)
