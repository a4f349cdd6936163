"""Stands in for the `motmetrics` package, with the numbers of py-motmetrics 1.4.0.

>>> accumulator = MOTAccumulator(auto_id=True)
>>> accumulator.update([1], [7], [[0.1]]), accumulator.update([1], [8], [[0.3]])
(0, 1)
>>> metrics.create().compute(accumulator, metrics=["num_switches", "motp"], name="walk")
      num_switches  motp
walk             1   0.2
"""

from trackscore.errors import needing_extra

with needing_extra("motmetrics", "trackscore.compat.motmetrics"):
    from trackscore.compat.motmetrics import distances, io, lap, math_util, metrics, mot, preprocess, utils
    from trackscore.compat.motmetrics.mot import MOTAccumulator

__version__ = "1.4.0"  # of the package that this stands in for, since scripts branch on it
__all__ = ["MOTAccumulator", "distances", "io", "lap", "math_util", "metrics", "mot", "preprocess", "utils"]
