"""The CLEAR metrics (Bernardin and Stiefelhagen 2008): MOTA, MOTP, switches and fragments."""

import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np

from trackscore.arrays import Index, Mask
from trackscore.immutable import immutable, immutable_value
from trackscore.matching.assignment import EPSILON
from trackscore.matching.graph import Graph, once_per_graph
from trackscore.matching.prepared import Prepared
from trackscore.metrics import _clear
from trackscore.metrics.family import ArrayFamily, Counts, Field, Value, share

# Exactly 20% is partly tracked. So is exactly 80%, except under py-motmetrics' rules.
MOSTLY_TRACKED, MOSTLY_LOST = 0.8, 0.2
MOTMETRICS = "motmetrics"


@immutable
class ClearCounts(Counts):
    """Named as the fields that report them."""

    CLR_TP: int
    CLR_FN: int
    CLR_FP: int
    IDSW: int
    MT: int
    PT: int
    ML: int
    Frag: int
    CLR_Frames: int
    MOTP_sum: float


@immutable
class ClearMatches:
    edge: Index  # (ground-truth rows,) or -1 for a miss
    switched_from: Index  # (ground-truth rows,) the previous predicted track at a switch, else -1
    resumed: Mask  # (ground-truth rows,) the first match after a break
    per_object: Index  # (ground-truth tracks,) number of matches
    similarity: float


def _matching(text: str) -> str | None:
    if text not in ("trackeval", MOTMETRICS):
        raise ValueError(f"trackeval or {MOTMETRICS}")
    return MOTMETRICS if text == MOTMETRICS else None


@immutable_value
class Clear(ArrayFamily[ClearCounts]):
    threshold: float = 0.5
    matching: str | None = None  # whose rules apply; None for TrackEval's, which the signature leaves unsaid

    name = "clear"
    parameters: ClassVar[Mapping[str, Callable[[str], Any]]] = {"matching": _matching}
    example = f"clear:matching={MOTMETRICS}"
    headline = ("MOTA", "IDSW", "CLR_FP", "CLR_FN")
    fields = (
        Field("MOTA", "ratio", "higher", "1 - (misses + false positives + switches) / true {shapes}"),
        Field("MOTP", "ratio", "higher", "Mean similarity of the matches"),
        Field("MODA", "ratio", "higher", "MOTA without the switches"),
        Field("sMOTA", "ratio", "higher", "MOTA with each match worth its similarity"),
        Field("MOTAL", "ratio", "higher", "MOTA with log10 of the switches"),
        Field("CLR_Re", "ratio", "higher", "Share of true {shapes} that are matched"),
        Field("CLR_Pr", "ratio", "higher", "Share of predicted {shapes} that are matched"),
        Field("CLR_F1", "ratio", "higher", "Harmonic mean of CLR_Re and CLR_Pr"),
        Field("MTR", "ratio", "higher", "Share of objects that are mostly tracked"),
        Field("PTR", "ratio", None, "Share of objects that are partly tracked"),
        Field("MLR", "ratio", "lower", "Share of objects that are mostly lost"),
        Field("FP_per_frame", "number", "lower", "False positives per frame"),
        Field("CLR_TP", "count", "higher", "Matches"),
        Field("CLR_FN", "count", "lower", "Misses (FN in tables)"),
        Field("CLR_FP", "count", "lower", "False positives (FP in tables)"),
        Field("IDSW", "count", "lower", "Switches: matches to another track than the object's last"),
        Field("MT", "count", "higher", "Objects matched in over 80% of their frames"),
        Field("PT", "count", None, "Objects matched in 20% to 80% of their frames"),
        Field("ML", "count", "lower", "Objects matched in under 20% of their frames"),
        Field("Frag", "count", "lower", "Times an object is matched again after a break"),
        Field("CLR_Frames", "count", None, "Frames, of sequences with {shapes} on both sides"),
        Field("MOTP_sum", "number", "higher", "Total similarity of the matches"),
    )

    def matches(self, sequence: Prepared) -> ClearMatches:
        """Those that the counts rest on. Explanations take them from here."""
        if self.matching == MOTMETRICS:
            return _with_lasting_partners(sequence.graph, self.threshold)
        return _with_continuity(sequence.graph, self.threshold, sequence.timeline.resets)

    def count(self, sequence: Prepared) -> ClearCounts:
        graph, matches = sequence.graph, self.matches(sequence)
        true, predicted = len(graph.gt), len(graph.pred)
        least_tracked = MOSTLY_TRACKED if self.matching == MOTMETRICS else math.nextafter(MOSTLY_TRACKED, 1)
        tp, lost, partly, mostly = _clear.count_objects(
            matches.per_object, graph.gt.lengths, MOSTLY_LOST, least_tracked
        )
        switches, fragmentations = _clear.count_events(matches.switched_from, matches.resumed)
        return ClearCounts(
            CLR_TP=tp,
            CLR_FN=true - tp,
            CLR_FP=predicted - tp,
            IDSW=switches,
            MT=mostly,
            PT=partly,
            ML=lost,
            Frag=fragmentations,
            CLR_Frames=sequence.timeline.length if true and predicted else 0,
            MOTP_sum=matches.similarity,
        )

    def derive(self, counts: ClearCounts) -> dict[str, Value]:
        tp, fn, fp, switches = counts.CLR_TP, counts.CLR_FN, counts.CLR_FP, counts.IDSW
        objects = counts.MT + counts.PT + counts.ML
        return {
            "MOTA": share(tp - fp - switches, tp + fn),
            "MOTP": share(counts.MOTP_sum, tp),
            "MODA": share(tp - fp, tp + fn),
            "sMOTA": share(counts.MOTP_sum - fp - switches, tp + fn),
            "MOTAL": share(tp - fp - math.log10(max(1, switches)), tp + fn),
            "CLR_Re": share(tp, tp + fn),
            "CLR_Pr": share(tp, tp + fp),
            "CLR_F1": share(tp, tp + (fn + fp) / 2),
            "MTR": share(counts.MT, objects),
            "PTR": share(counts.PT, objects),
            "MLR": share(counts.ML, objects),
            "FP_per_frame": share(fp, counts.CLR_Frames),
            **vars(counts),
        }

    def differences_alone(self, counts: ClearCounts) -> dict[str, Value]:
        if counts.CLR_TP + counts.CLR_FN:
            return {}
        # Without ground truth TrackEval fills in only the counts, and calls everything lost.
        return {field.name: float(field.name == "MLR") for field in self.fields if field.unit != "count"}

    def restore(self, fields: Mapping[str, Any]) -> ClearCounts:
        return ClearCounts(*(fields[name] for name in ClearCounts.__match_args__))


@once_per_graph
def _with_continuity(graph: Graph, threshold: float, resets: tuple[int, ...]) -> ClearMatches:
    return ClearMatches(*_clear.follow(graph, resets, threshold - EPSILON))


@once_per_graph
def _with_lasting_partners(graph: Graph, threshold: float) -> ClearMatches:
    """A partner is remembered from one joined video to the next too, as in CityFlow's own scores."""
    from trackscore.matching.partners import match_partners, resumptions

    similarity, track = graph.edges.similarity, graph.gt.track
    distance = 1 - similarity
    found = match_partners(graph, np.where(distance <= 1 - threshold, distance, np.nan))
    matched = found.edge >= 0
    return ClearMatches(
        found.edge,
        found.switched_from,
        resumptions(track, matched),
        np.bincount(track[matched], minlength=len(graph.gt.lengths)).astype(np.int32),
        float(similarity[found.edge[matched]].sum()),
    )
