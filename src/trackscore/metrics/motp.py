"""MOTP as py-motmetrics reports it: a mean distance, where CLEAR's own is a mean similarity."""

from collections.abc import Mapping
from typing import Any

from trackscore.immutable import immutable, immutable_value
from trackscore.matching.prepared import Prepared
from trackscore.metrics.clear import MOTMETRICS, Clear
from trackscore.metrics.family import Counts, Family, Field, Value, counts_in, ratio
from trackscore.similarity.distance import Distance


@immutable
class MotpCounts(Counts):
    matches: int
    distance: float


@immutable_value
class Motp(Family[MotpCounts]):
    threshold: float = 0.5

    name = "motp"
    headline = ("MOTP_distance",)
    fields = (
        Field(
            "MOTP_distance",
            "number",
            "lower",
            "Mean distance of py-motmetrics' matches: between positions, or else 1 - similarity",
        ),
    )

    def count(self, sequence: Prepared) -> MotpCounts:
        found = Clear(self.threshold, MOTMETRICS).matches(sequence)
        unit = 2 * sequence.measure.radius if isinstance(sequence.measure, Distance) else 1
        matches = int(found.per_object.sum())
        return MotpCounts(matches, unit * max(0.0, matches - found.similarity))

    def derive(self, counts: MotpCounts) -> dict[str, Value]:
        return {"MOTP_distance": ratio(counts.distance, counts.matches)}

    def stored(self, counts: MotpCounts) -> dict[str, Any]:
        return dict(vars(counts))

    def restore(self, fields: Mapping[str, Any]) -> MotpCounts:
        return counts_in(MotpCounts, fields)
