"""OSPA (Schuhmacher, Vo and Vo 2008): each frame's distance between the two sets, per object, ignoring ids."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np

from trackscore.immutable import immutable, immutable_value
from trackscore.matching.prepared import Prepared
from trackscore.metrics.distances.base_distance import cheapest_matches, close_graph, occupied_frames
from trackscore.metrics.family import Counts, Family, Field, Value, share
from trackscore.metrics.parameters import order, positive


@immutable
class OspaCounts(Counts):
    """Sums over frames, each taken after the root."""

    distance: float
    localisation: float
    cardinality: float
    frames: int


@immutable_value
class Ospa(Family[OspaCounts]):
    c: float
    p: float

    name = "ospa"
    skips_empty_classes = True
    needs_ids = False
    parameters: ClassVar[Mapping[str, Callable[[str], Any]]] = {"c": positive, "p": order}
    example = "ospa:c=0.5:p=1"
    headline = ("OSPA", "OSPA_loc", "OSPA_card")
    fields = (
        Field("OSPA", "number", "lower", "Mean over frames of the distance per object, from 0 to c"),
        Field("OSPA_loc", "number", "lower", "The part of OSPA from the distances of paired objects"),
        Field("OSPA_card", "number", "lower", "The part of OSPA from unequal numbers of objects"),
        Field("OSPA_frames", "count", None, "Frames with an object on either side"),
    )

    def count(self, sequence: Prepared) -> OspaCounts:
        close = close_graph(sequence, self.c, self.name)
        step, cost = cheapest_matches(close, self.p)
        fewer, more = np.sort([np.diff(close.gt.starts), np.diff(close.pred.starts)], axis=0)
        # Every row of the smaller side is assigned, and one without a close partner costs the whole cutoff.
        far = fewer - np.bincount(step, minlength=len(fewer))
        paired, surplus = far + np.bincount(step, cost, len(fewer)), more - fewer
        distance, localisation, cardinality = (
            self.c * float(np.sum(share(part, more) ** (1 / self.p)))
            for part in (paired + surplus, paired, surplus)
        )
        return OspaCounts(distance, localisation, cardinality, occupied_frames(close))

    def derive(self, counts: OspaCounts) -> dict[str, Value]:
        return {
            "OSPA": share(counts.distance, counts.frames),
            "OSPA_loc": share(counts.localisation, counts.frames),
            "OSPA_card": share(counts.cardinality, counts.frames),
            "OSPA_frames": counts.frames,
        }

    def restore(self, fields: Mapping[str, Any]) -> OspaCounts:
        frames = fields["OSPA_frames"]
        return OspaCounts(
            fields["OSPA"] * frames, fields["OSPA_loc"] * frames, fields["OSPA_card"] * frames, frames
        )
