"""The work that explanations and comparisons add to each scoring job, and the way to collect it."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.analysis.shared.match_details import MatchDetails, match_details
from trackscore.analysis.shared.repairs import repaired_counts
from trackscore.analysis.shared.score_terms import SplitTerms, split_terms
from trackscore.errors import InputError
from trackscore.evaluation.scoring import Evaluation, Run
from trackscore.forks import require_polars
from trackscore.matching.prepared import JoinedVideo, View
from trackscore.metrics.catalogue import with_analysed
from trackscore.metrics.hota import HOTA_ALPHAS
from trackscore.protocols.options import values
from trackscore.protocols.options.general import METRICS
from trackscore.protocols.plan import Plan
from trackscore.protocols.views import SequenceViews
from trackscore.similarity.measure import Measure
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows


@dataclass(frozen=True, eq=False)
class AnalysedPart:
    """One class of one sequence, for one tracker."""

    label: str
    details: MatchDetails
    terms: SplitTerms
    shapes_digest: str  # of the predictions without their ids
    repairs: dict[str, dict[str, Any]]
    rows: tuple[Rows, Rows] | None
    nouns: tuple[str, str]  # what one predicted shape is called, and several
    measure: Measure | None
    # Under global identities; the frames above then run on from one video to the next.
    videos: tuple[JoinedVideo, ...]
    sequence: str = ""  # given by `parts_of`, since rows are scored without their sequence's name


@dataclass(frozen=True)
class AnalysisRequest:
    """What to work out for each class of each sequence, in the job that scores it."""

    alpha: float = 0.5
    window: int | None = None
    repairs: bool = False
    keep_rows: bool = False
    abridged: bool = False  # nothing that grows with the boxes is returned

    @classmethod
    def of(cls, alpha: Any = 0.5, window: Any = None, **more: bool) -> "AnalysisRequest":
        alpha = values.parsed("--alpha", values.threshold, alpha)
        if window is not None and not (isinstance(window, Integral) and 1 <= int(window) < limits.FRAME):
            raise InputError(f"--window must be a number of frames from 1 up, not {window!r}.")
        # Nine of HOTA's alphas lie a rounding error from the number that names them.
        alpha = next((each for each in HOTA_ALPHAS.tolist() if abs(each - alpha) < 1e-9), alpha)
        return cls(alpha, None if window is None else int(window), **more)

    def __call__(self, views: SequenceViews, label: str, plan: Plan) -> AnalysedPart:
        sequence = views.view(View.ONE_CLASS, label)
        details = match_details(sequence, plan.threshold, self.alpha)
        pred = sequence.pred
        nameless = Names(np.zeros(len(pred), dtype=np.int32), np.zeros(1, dtype=np.int64))
        return AnalysedPart(
            label,
            details.abridged() if self.abridged else details,
            split_terms(sequence, plan.threshold, self.window),
            replace(pred, ids=nameless, score=None, labels=None, flags={}).digest(),
            repaired_counts(sequence, details, plan.threshold) if self.repairs else {},
            (sequence.gt, pred) if self.keep_rows else None,
            (pred.geometry.noun, pred.geometry.kind),
            sequence.measure,
            sequence.timeline.videos,
        )

    def run(self, evaluation: Evaluation) -> Run:
        require_polars("An explanation, a comparison or a report")
        plan = evaluation.plan.with_values(metrics=with_analysed(evaluation.plan[METRICS]))
        return replace(evaluation, plan=plan).score(self)


def parts_of(run: Run, tracker: str) -> list[AnalysedPart]:
    return [
        replace(part.studied, sequence=name)
        for name, sequence in run.counts[tracker].items()
        for part in sequence.classes.values()
    ]
