"""T-GOSPA (García-Fernández, Rahmathullah and Svensson 2020): GOSPA over all frames, with a cost for switches."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from trackscore.immutable import immutable, immutable_value
from trackscore.matching.prepared import Prepared
from trackscore.metrics.distances.base_distance import close_graph, occupied_frames
from trackscore.metrics.distances.tgospa_program import best_assignment
from trackscore.metrics.family import Counts, Family, Field, Value, share
from trackscore.metrics.parameters import order, positive

# No switch pays once gamma is this many cutoffs, and a larger ratio could overflow when raised to p.
_PROHIBITIVE = 1e9
# Where a switch costs just as much as the misses that it prevents, it is taken, as in the authors' examples.
_TIE_BREAK = 1 - 1e-8


@immutable
class TgospaCounts(Counts):
    """Costs before the root."""

    localisation: float
    missed: float
    false: float
    switch: float
    frames: int


@immutable_value
class Tgospa(Family[TgospaCounts]):
    c: float
    p: float
    gamma: float

    name = "tgospa"
    skips_empty_classes = True
    parameters: ClassVar[Mapping[str, Callable[[str], Any]]] = {"c": positive, "p": order, "gamma": positive}
    example = "tgospa:c=0.5:p=1:gamma=1"
    headline = ("TGOSPA", "TGOSPA_loc", "TGOSPA_missed", "TGOSPA_false", "TGOSPA_switch")
    fields = (
        Field("TGOSPA", "number", "lower", "The p-th root of the sum of the four costs"),
        Field("TGOSPA_loc", "number", "lower", "Cost of the distances of matches"),
        Field("TGOSPA_missed", "number", "lower", "Cost of missed objects"),
        Field("TGOSPA_false", "number", "lower", "Cost of false objects"),
        Field("TGOSPA_switch", "number", "lower", "Cost of changes in which track follows which object"),
        Field("TGOSPA_per_frame", "number", "lower", "The p-th root of the mean cost of a frame"),
    )

    def count(self, sequence: Prepared) -> TgospaCounts:
        close = close_graph(sequence, self.c, self.name)
        cost = close.edges.similarity**self.p
        change_cost = _TIE_BREAK * min(self.gamma / self.c, _PROHIBITIVE) ** self.p / 2
        weight, changes = best_assignment(close, 1 - cost, change_cost, sequence.pred.origin.name)
        unit, matches = self.c**self.p, float(weight.sum())
        missed, false = (unit / 2 * max(0, len(side) - matches) for side in (close.gt, close.pred))
        switch = self.gamma**self.p / 2 * changes
        return TgospaCounts(
            unit * float((weight * cost).sum()), missed, false, switch, occupied_frames(close)
        )

    def derive(self, counts: TgospaCounts) -> dict[str, Value]:
        cost = counts.localisation + counts.missed + counts.false + counts.switch
        return {
            "TGOSPA": cost ** (1 / self.p),
            "TGOSPA_loc": counts.localisation,
            "TGOSPA_missed": counts.missed,
            "TGOSPA_false": counts.false,
            "TGOSPA_switch": counts.switch,
            "TGOSPA_per_frame": share(cost, counts.frames) ** (1 / self.p),
        }

    def restore(self, fields: Mapping[str, Any]) -> TgospaCounts:
        localisation, missed, false, switch = (
            fields[f"TGOSPA_{part}"] for part in ("loc", "missed", "false", "switch")
        )
        # Only a cost shows how many frames share it.
        per_frame = fields["TGOSPA_per_frame"]
        frames = round((fields["TGOSPA"] / per_frame) ** self.p) if per_frame else fields["frames"]
        return TgospaCounts(localisation, missed, false, switch, frames)

    def stored(self, counts: TgospaCounts) -> dict[str, Any]:
        return {"frames": counts.frames}
