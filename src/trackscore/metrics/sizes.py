"""The counts that come with every result: how many boxes and ids were scored."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from trackscore.immutable import immutable, immutable_value
from trackscore.matching.prepared import Prepared
from trackscore.metrics.family import Counts, Family, Field, Value, counts_in

WITHOUT_IDS = "without-ids"  # a fact of a side that had none, and whose rows were numbered instead


@immutable
class SizeCounts(Counts):
    Dets: int
    GT_Dets: int
    IDs: int
    GT_IDs: int
    Frames: int


@immutable_value
class Sizes(Family[SizeCounts]):
    name = "count"
    needs_ids = False
    headline = ()
    fields = (
        Field("Dets", "count", None, "Predicted {shapes} scored"),
        Field("GT_Dets", "count", None, "True {shapes} scored"),
        Field("IDs", "count", None, "Predicted tracks"),
        Field("GT_IDs", "count", None, "True objects"),
        Field("Frames", "count", None, "Frames in the sequence; absent from combined rows"),
    )

    def count(self, sequence: Prepared) -> SizeCounts:
        gt, pred = sequence.graph.gt, sequence.graph.pred
        ids = (
            0 if WITHOUT_IDS in rows.origin.facts else int(np.count_nonzero(side.lengths))
            for rows, side in ((sequence.pred, pred), (sequence.gt, gt))
        )
        return SizeCounts(len(pred), len(gt), next(ids), next(ids), sequence.timeline.length)

    def derive(self, counts: SizeCounts) -> dict[str, Value]:
        # A sum over classes would count each frame once per class.
        return {name: value for name, value in vars(counts).items() if name != "Frames"}

    def differences_alone(self, counts: SizeCounts) -> dict[str, Value]:
        return {"Frames": counts.Frames}

    def restore(self, fields: Mapping[str, Any]) -> SizeCounts:
        return counts_in(SizeCounts, fields)
