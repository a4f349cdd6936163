"""Which detections a baseline tracker is given."""

from collections import Counter
from dataclasses import replace

import numpy as np

from trackscore.protocols.class_choice import ClassChoice
from trackscore.protocols.class_map import UNCHOSEN
from trackscore.protocols.filtering import kept_predictions
from trackscore.protocols.plan import Plan
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows


def usable(detections: Rows, plan: Plan) -> tuple[Rows, Counter[str]]:
    """Those that the plan's classes and filters leave, and the count of the rest. Their ids are ignored."""
    detections = replace(detections, ids=Names.of_integers(np.zeros(len(detections), dtype=np.int64)))
    chosen = ClassChoice.of(plan).keeps(detections)
    set_aside = +Counter({UNCHOSEN: int(np.count_nonzero(~chosen))})
    detections = detections.where(chosen)
    # Standing in for the ground truth, they have every frame labelled: a tracker sees them all.
    return kept_predictions(detections, detections, plan, set_aside), set_aside
