"""GOSPA with alpha = 2 (Rahmathullah et al. 2017): each frame's cost of misplaced, missed and false objects."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from trackscore.immutable import immutable, immutable_value
from trackscore.matching.prepared import Prepared
from trackscore.metrics.distances.base_distance import cheapest_matches, close_graph, occupied_frames
from trackscore.metrics.family import Counts, Family, Field, Value, share
from trackscore.metrics.parameters import order, positive


@immutable
class GospaCounts(Counts):
    """Sums over frames, before the root."""

    localisation: float
    missed: float
    false: float
    frames: int


@immutable_value
class Gospa(Family[GospaCounts]):
    c: float
    p: float

    name = "gospa"
    skips_empty_classes = True
    needs_ids = False
    parameters: ClassVar[Mapping[str, Callable[[str], Any]]] = {"c": positive, "p": order}
    example = "gospa:c=0.5:p=1"
    headline = ("GOSPA", "GOSPA_loc", "GOSPA_missed", "GOSPA_false")
    fields = (
        Field("GOSPA", "number", "lower", "The p-th root of the mean cost of a frame"),
        Field("GOSPA_loc", "number", "lower", "Mean cost per frame of the distances of matches"),
        Field("GOSPA_missed", "number", "lower", "Mean cost per frame of missed objects"),
        Field("GOSPA_false", "number", "lower", "Mean cost per frame of false objects"),
        Field("GOSPA_total", "number", "lower", "The p-th root of the cost of all frames"),
        Field("GOSPA_frames", "count", None, "Frames with an object on either side"),
    )

    def count(self, sequence: Prepared) -> GospaCounts:
        close = close_graph(sequence, self.c, self.name)
        _, cost = cheapest_matches(close, self.p)
        unit = self.c**self.p
        missed, false = (unit / 2 * (len(side) - len(cost)) for side in (close.gt, close.pred))
        return GospaCounts(unit * float(cost.sum()), missed, false, occupied_frames(close))

    def derive(self, counts: GospaCounts) -> dict[str, Value]:
        cost = counts.localisation + counts.missed + counts.false
        return {
            "GOSPA": share(cost, counts.frames) ** (1 / self.p),
            "GOSPA_loc": share(counts.localisation, counts.frames),
            "GOSPA_missed": share(counts.missed, counts.frames),
            "GOSPA_false": share(counts.false, counts.frames),
            "GOSPA_total": cost ** (1 / self.p),
            "GOSPA_frames": counts.frames,
        }

    def restore(self, fields: Mapping[str, Any]) -> GospaCounts:
        frames = fields["GOSPA_frames"]
        localisation, missed, false = (
            fields[f"GOSPA_{part}"] * frames for part in ("loc", "missed", "false")
        )
        return GospaCounts(localisation, missed, false, frames)
