"""Which detections a baseline tracker is given."""

from collections import Counter
from dataclasses import replace

import numpy as np

from trackscore.protocols.filters import kept_predictions, require_scores
from trackscore.protocols.protocol import Protocol
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows


def usable(detections: Rows, protocol: Protocol) -> tuple[Rows, Counter[str]]:
    """Those in the frames and the region that reach the cutoff, and the count of the rest. Their ids are ignored."""
    detections = replace(detections, ids=Names.of_integers(np.zeros(len(detections), dtype=np.int64)))
    require_scores(detections, protocol)
    # A tracker sees every frame, labelled or not.
    protocol = replace(
        protocol, benchmark="plain", frames=None if protocol.frames == "labelled" else protocol.frames
    )
    set_aside: Counter[str] = Counter()
    return kept_predictions(detections, detections, protocol, set_aside), set_aside


def for_detections(protocol: Protocol) -> Protocol:
    """Detectors fill the id column with -1, 0 or anything else, so a repeat there is no fault."""
    return replace(protocol, duplicates="allow")
