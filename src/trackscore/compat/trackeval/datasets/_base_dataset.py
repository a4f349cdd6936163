"""TrackEval's name for the base class, through which scripts reach `_calculate_box_ious`."""

from trackscore.compat.trackeval.datasets.base import Dataset as _BaseDataset

__all__ = ["_BaseDataset"]
