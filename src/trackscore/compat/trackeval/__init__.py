"""Stands in for the `trackeval` package: change the import, and keep the script.

>>> data = {"gt_ids": [[0], [0]], "tracker_ids": [[0], [1]], "similarity_scores": [[[0.9]], [[0.8]]]}
>>> metrics.CLEAR({"PRINT_CONFIG": False}).eval_sequence(data)["IDSW"]
1
"""

from trackscore.compat.trackeval import datasets, metrics, utils
from trackscore.compat.trackeval.evaluator import Evaluator

__version__ = "1.3.0"  # of the package that this stands in for, since scripts branch on it
__all__ = ["Evaluator", "datasets", "metrics", "utils"]
