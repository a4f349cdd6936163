"""Which detections a baseline tracker is given."""

from collections import Counter
from dataclasses import replace

import numpy as np

from trackscore.protocols.filtering import kept_predictions
from trackscore.protocols.plan import Plan
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows


def usable(detections: Rows, plan: Plan) -> tuple[Rows, Counter[str]]:
    """Those in the frames and the region that reach the cutoff, and the count of the rest. Their ids are ignored."""
    detections = replace(detections, ids=Names.of_integers(np.zeros(len(detections), dtype=np.int64)))
    set_aside: Counter[str] = Counter()
    # Standing in for the ground truth, they have every frame labelled: a tracker sees them all.
    return kept_predictions(detections, detections, plan, set_aside), set_aside
