"""The work that explanations and comparisons add to each scoring job, and the way to collect it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.analysis.causes.fixes import Fixed, Fixer
from trackscore.analysis.causes.repairs import repaired_counts
from trackscore.analysis.causes.rewriting import FamilyCounts, Rewriter
from trackscore.analysis.pictures.numbering import PictureNumbering
from trackscore.analysis.shared.left_out import LeftOut
from trackscore.analysis.shared.match_details import MatchDetails, match_details
from trackscore.analysis.shared.matching_note import with_matching_note
from trackscore.analysis.shared.row_facts import RowFacts
from trackscore.analysis.shared.row_pairs import clear_pairs, edges_whatever_the_names, with_near_pairs
from trackscore.analysis.shared.row_terms import RowTerms, SplitTerms, split_terms
from trackscore.errors import ChoiceError, InputError
from trackscore.evaluation.scoring import Evaluation, Run
from trackscore.forks import require_polars
from trackscore.immutable import immutable, immutable_value
from trackscore.matching.prepared import JoinedVideo, View
from trackscore.metrics.catalogue import DEFAULT_METRICS, with_analysed
from trackscore.metrics.clear import Clear
from trackscore.metrics.hota import on_usual_grid
from trackscore.metrics.sizes import Sizes
from trackscore.protocols.classes import ALL_CLASSES
from trackscore.protocols.options import values
from trackscore.protocols.options.general import METRICS
from trackscore.protocols.options.matching import ALPHAS
from trackscore.protocols.options.timing import PRED_FRAME_OFFSET
from trackscore.protocols.plan import Plan
from trackscore.protocols.views import SequenceViews
from trackscore.similarity.measure import Measure
from trackscore.tracks.geometry.nouns import Nouns
from trackscore.tracks.names import Names
from trackscore.wording import listed, quoted


@immutable
class AnalysedPart:
    """One class of one sequence, for one tracker."""

    label: str
    details: MatchDetails
    terms: SplitTerms
    shapes_digest: str  # of the predictions without their ids
    fixed: dict[Fixed, FamilyCounts]  # with each set of causes fixed
    repairs: dict[str, FamilyCounts]
    kept_facts: RowFacts | None  # None if the request was abridged
    nouns: Nouns
    measure: Measure | None
    frame_rate: float | None
    classes_apart: bool
    # Under global identities; the frames above then run on from one video to the next.
    videos: tuple[JoinedVideo, ...]
    pictures: tuple[PictureNumbering, ...]  # of each of those videos, or of the sequence if it joins none
    left_out: tuple[LeftOut, ...]  # likewise, if it was requested
    sequence: str = ""  # given by `parts_of`, since rows are scored without their sequence's name

    @property
    def video_names(self) -> list[str | None]:
        """A sequence that joins no videos is one without a name."""
        return [video.name for video in self.videos] or [None]

    @property
    def facts(self) -> RowFacts:
        assert self.kept_facts, "an abridged request keeps no rows"
        return self.kept_facts


@immutable_value
class AnalysisRequest:
    """What to work out for each class of each sequence, in the job that scores it."""

    alpha: float = 0.5
    window: int | None = None
    repairs: bool = False
    left_out: bool = False  # the rows that were set aside are returned too
    abridged: bool = False  # nothing that grows with the boxes is returned

    @classmethod
    def of(cls, alpha: Any = 0.5, window: Any = None, **more: bool) -> "AnalysisRequest":
        alpha = values.parsed("--alpha", values.threshold, alpha)
        if window is not None and not (isinstance(window, Integral) and 1 <= int(window) < limits.FRAME):
            raise InputError(f"--window must be a number of frames from 1 up, not {window!r}.")
        return cls(on_usual_grid(alpha), None if window is None else int(window), **more)

    def __call__(self, views: SequenceViews, label: str, plan: Plan) -> AnalysedPart:
        sequence = views.view(View.ONE_CLASS, label)
        families = tuple(family for family in plan.families if family.name in (*DEFAULT_METRICS, Sizes.name))
        [clear_family] = (family for family in families if isinstance(family, Clear))
        details = match_details(sequence, clear_family, self.alpha)
        terms = RowTerms.of(sequence, clear_family, plan[ALPHAS])
        rewriter = Rewriter(sequence, edges_whatever_the_names(sequence), families)
        clear = clear_pairs(sequence, clear_family)
        seen = with_near_pairs(clear, sequence.graph, rewriter.edges)
        pred = sequence.pred
        nameless = Names(np.zeros(len(pred), dtype=np.int32), np.zeros(1, dtype=np.int64))
        is_moved = bool(plan[PRED_FRAME_OFFSET])
        return AnalysedPart(
            label,
            details.abridged() if self.abridged else details,
            split_terms(sequence, terms, self.window),
            replace(pred, ids=nameless, score=None, labels=None, flags={}).digest(),
            Fixer(rewriter, seen).counts_of_every_set(),
            repaired_counts(rewriter, clear, details) if self.repairs else {},
            None if self.abridged else RowFacts.of(views, plan, rewriter, terms, clear, seen),
            nouns_scored(views, label, plan),
            sequence.measure,
            sequence.timeline.frame_rate,
            views.videos_with(label)[0].classes_apart,
            sequence.timeline.videos,
            tuple(PictureNumbering.of(*video.given, is_moved) for video in views.videos_with(label)),
            tuple(LeftOut.of(video, label) for video in views.videos_with(label) if self.left_out),
        )

    def run(self, evaluation: Evaluation) -> Run:
        require_polars("An explanation, a comparison or a report")
        plan = evaluation.plan.with_values(metrics=with_analysed(evaluation.plan[METRICS]))
        return with_matching_note(replace(evaluation, plan=plan).score(self))


def nouns_scored(views: SequenceViews, label: str, _plan: Plan) -> Nouns:
    """Those of the predictions, unless there are none: an empty file does not tell its geometry."""
    sequence = views.view(View.ONE_CLASS, label)
    return Nouns.of((sequence.pred if len(sequence.pred) else sequence.gt).geometry)


def parts_of(run: Run, tracker: str) -> list[AnalysedPart]:
    return [
        replace(part.studied, sequence=name)
        for name, sequence in run.counts[tracker].items()
        for part in sequence.classes.values()
    ]


def part_holding(
    parts: Sequence[AnalysedPart], gt: str | None, pred: str | None, sequence: str | None, label: Any
) -> AnalysedPart:
    """The one sequence and class that has this object and this track."""
    wanted = [
        f"{noun} {quoted(name)}" for noun, name in (("object", gt), ("track", pred)) if name is not None
    ]
    holding = [
        part
        for part in parts
        if sequence in (None, part.sequence) and (label is None or str(label) == part.label)
        if all(
            name is None or (name in side.names and (side.track == side.names.index(name)).any())
            for name, side in ((gt, part.details.gt), (pred, part.details.pred))
        )
    ]
    if not holding:
        named = f" {quoted(sequence)}" if sequence else ""
        raise ChoiceError(f"No sequence{named} has {listed(wanted)} among its scored {parts[0].nouns.many}.")
    if len(holding) > 1:
        places = dict.fromkeys(part.sequence for part in holding)
        how = "--sequences (sequence= in Python)" if len(places) > 1 else "--class (label= in Python)"
        choices = places if len(places) > 1 else [part.label for part in holding]
        raise ChoiceError(f"There is {listed(wanted)} in {listed(choices)}. Choose one with {how}.")
    return holding[0]


def refuse_unknown_class(label: str | None, parts: Iterable[AnalysedPart]) -> None:
    classes = dict.fromkeys(part.label for part in parts)
    if label is None or label in classes:
        return
    hint = (
        "All classes are scored as one here. Add --by-class to score them separately."
        if list(classes) == [ALL_CLASSES]
        else f"Choose from {listed(classes)}."
    )
    raise ChoiceError(f"--class: there is no {quoted(label)}. {hint}")
