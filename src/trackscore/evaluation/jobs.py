"""A job scores one tracker on one sequence. Jobs and their outcomes pickle, and an outcome holds no boxes."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from trackscore.baselines.association import Baseline
from trackscore.baselines.detections import usable
from trackscore.checks.finding import Finding
from trackscore.checks.inspection import inspect
from trackscore.evaluation.kept import Kept
from trackscore.formats.sources import Source
from trackscore.matching.prepared import Prepared
from trackscore.protocols.applying import apply_protocol
from trackscore.protocols.placing import place_gt, place_pred
from trackscore.protocols.protocol import Protocol

# Further work on a prepared sequence, done while the metrics' matches are at hand.
Study: TypeAlias = Callable[[Prepared, Protocol], Any]


@dataclass(frozen=True, eq=False)
class Scored:
    """One class of one sequence."""

    counts: dict[str, Any]  # by family
    set_aside: Counter[str]
    true_boxes: int
    studied: Any = None


@dataclass(frozen=True, eq=False)
class Outcome:
    classes: dict[str, Scored]
    findings: list[Finding]


@dataclass(frozen=True, eq=False)
class Job:
    truth: Kept
    pred: Source
    protocol: Protocol
    study: Study | None = None
    checked: bool = True
    baseline: Baseline | None = None  # to track the predictions afresh

    def run(self) -> Outcome:
        protocol = self.protocol
        pred = self.pred.load(protocol.reading)
        gt = place_gt(self.truth.rows(), protocol)
        pred = place_pred(pred, gt, protocol)
        unused: Counter[str] = Counter()
        if self.baseline:
            pred, unused = usable(pred, protocol)
            pred = self.baseline.track(pred)
        applied = list(apply_protocol(gt, pred, protocol))
        for each in applied[:1]:
            each.set_aside.update(unused)
        classes = {
            each.label: Scored(
                {family.name: family.count(each.prepared) for family in protocol.families()},
                each.set_aside,
                len(each.prepared.gt),
                self.study and self.study(each.prepared, protocol),
            )
            for each in applied
        }
        return Outcome(classes, inspect(gt, pred, applied, protocol) if self.checked else [])
