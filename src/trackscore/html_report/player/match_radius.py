"""Under a distance, the circle around the truth within which a prediction's centre matches."""

from typing import Any

from trackscore.html_report.player.extent import Extent
from trackscore.html_report.player.shapes import dots
from trackscore.immutable import immutable_value
from trackscore.similarity.distance import Distance
from trackscore.similarity.measure import Measure
from trackscore.tracks.geometry.points import Points
from trackscore.tracks.rows import Rows


@immutable_value
class MatchRadius:
    measure: Distance
    radius: float  # the measure's own, if the threshold is 0.5

    @classmethod
    def of(cls, measure: Measure | None, threshold: float) -> "MatchRadius | None":
        return cls(measure, 2 * measure.radius * (1 - threshold)) if isinstance(measure, Distance) else None

    def centres(self, rows: Rows, other: Rows, extent: Extent) -> dict[str, Any] | None:
        """None for points, which are their own."""
        if not len(rows) or isinstance(rows.geometry, Points):
            return None
        return dots(self.measure.shown_positions(rows, other)[:, None], extent)
