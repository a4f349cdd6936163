"""`trackeval.metrics`."""

from trackscore.compat.trackeval.metrics.families import CLEAR, HOTA, VACE, Count, Identity, IDEucl, JAndF
from trackscore.compat.trackeval.metrics.track_map import TrackMAP

__all__ = ["CLEAR", "HOTA", "VACE", "Count", "IDEucl", "Identity", "JAndF", "TrackMAP"]
