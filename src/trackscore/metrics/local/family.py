"""The local metrics (Valmadre et al. 2021): ATA and IDF1 within a horizon around each frame."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any, ClassVar

import numpy as np

from trackscore.errors import InputError
from trackscore.immutable import immutable_value
from trackscore.matching.prepared import Prepared, Timeline
from trackscore.metrics.family import Family, Field, Value, ratio
from trackscore.metrics.local.windows import SideSums, Windows, WindowSums, window_means
from trackscore.wording import exact

_CAUSES = {"FN": "misses", "FP": "false positives", "Split": "splits", "Merge": "merges"}


def _horizon(text: str) -> str:
    """One spelling for each horizon, since it becomes part of the fields' names."""
    if re.fullmatch(r"[0-9]{1,18}", text):
        return str(int(text))
    if re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,9}s", text):
        return exact(float(text[:-1])) + "s"
    if text != "inf":
        raise ValueError("a whole number of frames, seconds such as 1.5s, or inf")
    return text


@immutable_value
class Local(Family[WindowSums]):
    horizon: str
    threshold: float = 0.5

    name = "local"
    parameters: ClassVar[Mapping[str, Callable[[str], Any]]] = {"horizon": _horizon}
    example = "local:horizon=10"
    repeatable = "horizon"
    headline = ("ALTA", "LIDF1", *(f"ALTA_{cause}" for cause in _CAUSES))
    fields = (
        Field("ALTA", "ratio", "higher", "Average local tracking accuracy: ATA within the horizon"),
        Field("ALTR", "ratio", "higher", "Mean accuracy of the true tracks within the horizon"),
        Field("ALTP", "ratio", "higher", "Mean accuracy of the predicted tracks within the horizon"),
        Field("LIDF1", "ratio", "higher", "IDF1 within the horizon"),
        Field("LIDR", "ratio", "higher", "IDR within the horizon"),
        Field("LIDP", "ratio", "higher", "IDP within the horizon"),
        Field("ALTA_approx", "ratio", "higher", "ALTA from one matching per frame; 1 less its four errors"),
        *(
            Field(f"{score}_{cause}", "ratio", "lower", f"{score} lost to {words}")
            for score in ("ALTA", "ALTR", "ALTP")
            for cause, words in _CAUSES.items()
        ),
    )

    @property
    def suffix(self) -> str:
        return f"@{self.horizon}"

    def count(self, sequence: Prepared) -> WindowSums:
        graph, timeline = sequence.graph, sequence.timeline
        if self.horizon == "inf":
            # No frames are counted, so timestamps do no harm.
            windows = Windows.whole(graph)
        else:
            places = timeline.elapsed(self.name)
            windows = Windows.around(places, timeline.length, self._radius(timeline))
        return window_means(graph, self.threshold, windows, official_ties=True)

    def derive(self, counts: WindowSums) -> dict[str, Value]:
        gt, pred = counts.gt, counts.pred
        tracks = gt.tracks + pred.tracks
        fields: dict[str, Value] = {
            "ALTA": ratio(2 * counts.track_tp, tracks),
            "ALTR": ratio(counts.track_tp, gt.tracks),
            "ALTP": ratio(counts.track_tp, pred.tracks),
            "LIDF1": ratio(2 * counts.idtp, gt.boxes + pred.boxes),
            "LIDR": ratio(counts.idtp, gt.boxes),
            "LIDP": ratio(counts.idtp, pred.boxes),
            "ALTA_approx": ratio(2 * counts.matched_tp, tracks),
        }
        # What is a miss or a split to a true track is a false positive or a merge to a predicted one.
        mirrored = SideSums(
            pred.tracks, pred.boxes, pred.overhang, pred.shared, pred.divided, pred.undetected
        )
        for score, side in (("ALTA", gt + mirrored), ("ALTR", gt), ("ALTP", mirrored)):
            losses = (side.undetected, side.overhang, side.divided, side.shared)
            for cause, loss in zip(_CAUSES, losses, strict=True):
                fields[f"{score}_{cause}"] = ratio(loss, side.tracks)
        return fields

    def restore(self, fields: Mapping[str, Any]) -> WindowSums:
        gt, pred = SideSums(**fields["gt"]), SideSums(**fields["pred"])
        return WindowSums(gt, pred, fields["track_tp"], fields["idtp"], fields["matched_tp"])

    def stored(self, counts: WindowSums) -> dict[str, Any]:
        return asdict(counts)

    def average(self, classes: Sequence[Mapping[str, Any]]) -> dict[str, Value]:
        # One class that is never predicted must not leave the mean precision undefined.
        defined = {
            name: [each[name] for each in classes if not math.isnan(each[name])] for name in classes[0]
        }
        return {name: ratio(sum(values), len(values)) for name, values in defined.items()}

    def _radius(self, timeline: Timeline) -> int:
        if not self.horizon.endswith("s"):
            return min(int(self.horizon), timeline.length)
        asked = f"--metrics local: a horizon of {self.horizon}"
        in_frames = f"the horizon in frames, as in {self.example}."
        if not timeline.frame_rate:
            raise InputError(
                f"{asked} needs one frame rate, and the ground truth has none, or several. "
                f"Give it with --fps, or give {in_frames}"
            )
        skips = np.flatnonzero(np.diff(timeline.frames) != np.diff(timeline.elapsed(self.name)))
        # The empty timestep between two videos is no frame, so the steps to and from it say nothing.
        if np.any(~np.isin(skips, timeline.resets) & ~np.isin(skips + 1, timeline.resets)):
            raise InputError(f"{asked} needs every frame to count, but --frames skips some. Give {in_frames}")
        # Rounding first keeps 0.29 s at 100 frames a second from being 28 frames.
        return math.floor(min(round(float(self.horizon[:-1]) * timeline.frame_rate, 6), timeline.length))
