"""Under a distance, the circle around the truth within which a prediction's centre matches."""

from dataclasses import dataclass
from typing import Any

from trackscore.evaluation.bench import Run
from trackscore.protocols.signature import signature_parts
from trackscore.render.report.extent import Extent
from trackscore.render.report.shapes import dots
from trackscore.similarity.distance import Distance
from trackscore.tracks.points import Points
from trackscore.tracks.rows import Rows


@dataclass(frozen=True)
class Reach:
    measure: Distance
    radius: float  # the measure's own, if the threshold is 0.5

    @classmethod
    def of(cls, run: Run) -> "Reach | None":
        if run.result.protocol["similarity"] != Distance.name:
            return None
        # The signature has the radius even where it was left to its default.
        scale = float(signature_parts(run.result.signature)["radius"])
        return cls(Distance(scale, run.protocol.nodes), 2 * scale * (1 - run.protocol.threshold))

    def centres(self, rows: Rows, other: Rows, extent: Extent) -> dict[str, Any] | None:
        """None for points, which are their own."""
        if not len(rows) or isinstance(rows.geometry, Points):
            return None
        return dots(self.measure.positions(rows, other)[:, None], extent)
