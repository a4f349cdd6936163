"""A job scores one tracker on one sequence. Jobs and their outcomes pickle, and an outcome holds no boxes."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from trackscore.baselines.association import Baseline
from trackscore.baselines.detections import usable
from trackscore.checks.finding import Finding
from trackscore.checks.inspection import inspect
from trackscore.evaluation.kept import Kept
from trackscore.formats.sources import Source
from trackscore.matching.joining import join_videos
from trackscore.matching.prepared import Prepared
from trackscore.protocols.applying import Applied, apply_protocol
from trackscore.protocols.measures import alike_if_empty, measure_for
from trackscore.protocols.placing import place_gt, place_pred
from trackscore.protocols.protocol import Protocol
from trackscore.similarity.measure import Measure
from trackscore.wording import natural_key

# Further work on a prepared sequence, done while the metrics' matches are at hand.
Study: TypeAlias = Callable[[Prepared, Protocol], Any]


@dataclass(frozen=True, eq=False)
class Scored:
    """One class of one sequence."""

    counts: dict[str, Any]  # by family
    set_aside: Counter[str]
    true_boxes: int
    predicted_boxes: int
    studied: Any = None


@dataclass(frozen=True, eq=False)
class Video:
    """What became of one video's input."""

    measure: Measure
    both_sides: bool  # with a side empty, the measure was chosen from the other alone
    findings: list[Finding]


@dataclass(frozen=True, eq=False)
class Outcome:
    classes: dict[str, Scored]
    videos: dict[str, Video]


@dataclass(frozen=True, eq=False)
class Job:
    videos: Mapping[str, tuple[Kept, Source]]  # several only under global identities
    protocol: Protocol
    study: Study | None = None
    checked: bool = True
    baseline: Baseline | None = None  # to track the predictions afresh

    def run(self) -> Outcome:
        by_class: dict[str, dict[str, Applied]] = {}
        videos = {}
        for name, (truth, pred) in self.videos.items():
            applied, videos[name] = self._prepare(truth, pred)
            for each in applied:
                by_class.setdefault(each.label, {})[name] = each
        return Outcome(
            {label: self._score(by_class[label]) for label in sorted(by_class, key=natural_key)}, videos
        )

    def _prepare(self, truth: Kept, source: Source) -> tuple[list[Applied], Video]:
        protocol = self.protocol
        gt, pred = alike_if_empty(truth.rows(), source.load(protocol.reading))
        gt = place_gt(gt, protocol)
        given = pred = place_pred(pred, gt, protocol)
        unused: Counter[str] = Counter()
        if self.baseline:
            pred, unused = usable(pred, protocol)
            pred = self.baseline.track(pred)
        measure = measure_for(gt, pred, protocol)
        applied = list(apply_protocol(gt, pred, measure, protocol))
        for each in applied[:1]:
            each.set_aside.update(unused)
        findings = inspect(gt, given, applied, measure, protocol) if self.checked else []
        return applied, Video(measure, bool(len(gt) and len(pred)), findings)

    def _score(self, videos: Mapping[str, Applied]) -> Scored:
        parts = {name: each.prepared for name, each in videos.items()}
        prepared = join_videos(parts) if self.protocol.identities == "global" else next(iter(parts.values()))
        return Scored(
            {family.key: family.count(prepared) for family in self.protocol.families()},
            sum((each.set_aside for each in videos.values()), Counter[str]()),
            len(prepared.gt),
            len(prepared.pred),
            self.study and self.study(prepared, self.protocol),
        )
