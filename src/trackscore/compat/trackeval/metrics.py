"""`trackeval.metrics`."""

from trackscore.compat.families import CLEAR, HOTA, VACE, Count, Identity, IDEucl, JAndF
from trackscore.compat.track_map import TrackMAP

__all__ = ["CLEAR", "HOTA", "VACE", "Count", "IDEucl", "Identity", "JAndF", "TrackMAP"]
