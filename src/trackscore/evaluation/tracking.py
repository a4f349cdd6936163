"""`track`: running a baseline tracker on detections."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from trackscore.baselines.association import Baseline, Method
from trackscore.errors import InputError
from trackscore.evaluation.api import read_alone
from trackscore.evaluation.pairing import chosen_sequences
from trackscore.formats.discovery.sequences import SequenceSources, find_sequences
from trackscore.immutable import immutable_value
from trackscore.protocols.choices import Choices
from trackscore.protocols.options import values
from trackscore.protocols.options.filters import FRAMES
from trackscore.protocols.options.general import SEQUENCES
from trackscore.protocols.plan import Plan
from trackscore.tracks.api import Tracks, tracks_of
from trackscore.tracks.geometry.boxes import LAYOUTS, Layout
from trackscore.wording import suggestion

OPTIONS = ("min_score", "region", "ignore_region", "frames", "sequences", "columns", "image_size")


def track(
    detections: Any,
    method: Method = "motion",
    *,
    iou_threshold: float = 0.3,
    max_misses: int = 3,
    boxes: Layout | None = None,
    **options: Any,
) -> Any:
    """Give ids to detections: `Tracks` for one sequence, or a dict of them by name for several.

    `method` is "last-box" or "motion". The options are `min_score`, `region`, `ignore_region`, `frames`,
    `sequences`, `columns` and `image_size`, as for `evaluate`. Any ids that the detections have are ignored.

    >>> found = Tracks(frame=[1, 2, 2], xywh=[[0, 0, 10, 10], [50, 0, 10, 10], [2, 0, 10, 10]])
    >>> track(found, method="last-box").id
    array([1, 2, 1])
    """
    tracking = Tracking.of(detections, Baseline.of(method, iou_threshold, max_misses), boxes, options)
    tracked, _ = tracking.run()
    return next(iter(tracked.values())) if tracking.found.lone else tracked


@immutable_value
class Tracking:
    found: SequenceSources
    paths: list[Path]
    baseline: Baseline
    boxes: Layout | None
    choices: Choices
    plan: Plan

    @classmethod
    def of(cls, detections: Any, baseline: Baseline, boxes: Any, options: Mapping[str, Any]) -> "Tracking":
        for name in options:
            if name not in OPTIONS:
                raise TypeError(f"track has no option {name!r}. {suggestion(name, OPTIONS)}")
        choices = Choices.of(**options)
        plan = replace(choices.plan(), retrack=baseline)
        if plan[FRAMES] == "labelled":
            raise InputError("--frames labelled needs ground truth; give a range, such as 50-100.")
        found = find_sequences(detections, plan.pred_read_options, "input", "det")
        found, paths = chosen_sequences(found, plan[SEQUENCES]), [*found.paths(), *choices.files]
        layout = boxes and values.parsed("--boxes", values.one_of(*LAYOUTS), boxes)
        return cls(found, paths, baseline, layout, choices, plan)

    def run(self) -> tuple[dict[str, Tracks], Counter[str]]:
        """Each sequence's tracks, and how many detections were set aside."""
        tracked, set_aside = {}, Counter[str]()
        for name, detections in read_alone(self.found, self.boxes, self.plan, self.choices):
            rows, unused = self.baseline(detections, self.plan)
            tracked[name] = tracks_of(rows, Tracks)
            set_aside += unused
        return tracked, set_aside
