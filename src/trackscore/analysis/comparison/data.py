"""The tables that set each tracker against the first, each made when it is first asked for."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

import polars as pl

from trackscore.analysis.comparison import significance, verdict
from trackscore.analysis.comparison.class_changes import class_changes
from trackscore.analysis.comparison.switches import CHANGES, changed_switches
from trackscore.analysis.comparison.video_groups import VideoGroups
from trackscore.analysis.shared import tables, units
from trackscore.analysis.shared.request import AnalysedPart, AnalysisRequest, part_holding, parts_of
from trackscore.analysis.shared.score_terms import SCORES, ScoreTerms, changes, quotient
from trackscore.errors import InputError
from trackscore.evaluation.scoring import Evaluation, Run
from trackscore.result import CLASS_MEAN, POOLED, SCHEMA, Result, headline_rows, overall
from trackscore.wording import listed


def compared(evaluation: Evaluation, request: AnalysisRequest, groups: Any) -> "ComparisonData":
    evaluation = on_common_sequences(evaluation)
    videos = VideoGroups.of(evaluation, groups)
    return ComparisonData(request.run(evaluation), videos)


def on_common_sequences(evaluation: Evaluation) -> Evaluation:
    """Under `--missing skip`, a sequence that one tracker lacks is left out for all."""
    trackers = evaluation.trackers
    if len(trackers) < 2:
        raise InputError("compare needs at least two trackers: the baseline, then those to set against it.")
    common = set.intersection(*(set(tracker.sources) for tracker in trackers.values()))
    if not common:
        raise InputError(f"{listed(trackers)} have no sequence in common.")
    narrowed = {
        name: replace(
            tracker, sources={key: source for key, source in tracker.sources.items() if key in common}
        )
        for name, tracker in trackers.items()
    }
    return replace(evaluation, trackers=narrowed)


class ComparisonData:
    """What renderers are handed. `Comparison` is the part of it that users see, and describes the tables."""

    def __init__(self, run: Run, videos: VideoGroups) -> None:
        self.result: Result = run.result
        self.parts = {tracker: parts_of(run, tracker) for tracker in run.counts}
        self.overall = {tracker: overall(part) for tracker, part in self.result.trackers.items()}
        self.baseline, *self.rivals = self.parts
        self.videos = videos
        self.pooled = any(row.class_kind == POOLED for row in headline_rows(self.result))

    @cached_property
    def changes(self) -> pl.DataFrame:
        baseline, *rivals = self.terms_by_video()
        tested = significance.permutation_test(baseline, rivals)
        rows = [
            row
            for tracker, terms in zip(self.rivals, rivals, strict=True)
            for row in self._changes_of(tracker, baseline, terms)
        ]
        table = pl.DataFrame(
            rows, schema_overrides=dict.fromkeys(("low", "high", "detection", "association"), pl.Float64)
        )
        return table.with_columns(pl.Series(name, values.ravel()) for name, values in asdict(tested).items())

    @cached_property
    def sequences(self) -> pl.DataFrame:
        return self._split(units.by_sequence)

    @cached_property
    def objects(self) -> pl.DataFrame:
        return self._split(units.by_object)

    @cached_property
    def windows(self) -> pl.DataFrame:
        return self._split(units.by_window)

    @cached_property
    def switches(self) -> pl.DataFrame:
        return self._each_rival(lambda parts: changed_switches(self.parts[self.baseline], parts))

    @cached_property
    def same_boxes(self) -> dict[str, bool]:
        boxes = {
            name: {(p.sequence, p.label): p.shapes_digest for p in parts}
            for name, parts in self.parts.items()
        }
        return {tracker: boxes[tracker] == boxes[self.baseline] for tracker in self.rivals}

    @cached_property
    def verdicts(self) -> dict[str, str]:
        return {tracker: self._verdict(tracker) for tracker in self.rivals}

    @cached_property
    def classes(self) -> dict[str, pl.DataFrame]:
        """For each tracker, the change in each class. The tables are empty unless classes are pooled."""
        scores = self.result.trackers
        changed = {name: class_changes(scores[self.baseline], scores[name]) for name in self.rivals}
        return {name: table if self.pooled else table.clear() for name, table in changed.items()}

    def object(self, gt: Any, *, sequence: str | None = None, label: Any = None) -> pl.DataFrame:
        place = part_holding(self.parts[self.baseline], str(gt), None, sequence, label)
        of_each = []
        for tracker, parts in self.parts.items():
            same = [part for part in parts if (part.sequence, part.label) == (place.sequence, place.label)]
            pairs = (
                tables.pairing(same).filter(gt=str(gt)).sort("matches", descending=True, maintain_order=True)
            )
            of_each.append(pairs.select(pl.lit(tracker).alias("tracker"), pl.all()))
        return pl.concat(of_each)

    def document(self) -> dict[str, Any]:
        comparisons = []
        for row in self.changes.to_dicts():
            low, high = row.pop("low"), row.pop("high")
            shares = self.sequences.filter(tracker=row["tracker"]).select("sequence", row["field"])
            row = {key: value for key, value in row.items() if value is not None}
            comparisons.append(
                row
                | {"interval": None if low is None else [low, high], "by_sequence": dict(shares.rows())}
                | self._class_document(row["tracker"], row["field"])
            )
        trackers = [
            {"tracker": tracker, "verdict": self.verdicts[tracker], "same_boxes": self.same_boxes[tracker]}
            | {
                f"switches_{change.replace('-', '_')}": count
                for change, count in self._switch_counts(tracker).items()
            }
            for tracker in self.rivals
        ]
        warnings = [asdict(warning) for warning in self.result.warnings]
        head = {"schema": SCHEMA, "signature": self.result.signature, "warnings": warnings}
        videos = {"joined_by": self.videos.joined_by, "of_sequence": self.videos.of_sequence}
        return head | {"videos": videos, "comparisons": comparisons, "trackers": trackers}

    def _class_document(self, tracker: str, field: str) -> dict[str, Any]:
        document: dict[str, Any] = {"by_class": {}, "class_mean": None}
        for row in self.classes[tracker].filter(field=field).to_dicts():
            change = {key: row[key] for key in ("before", "after", "delta")}
            if row["class_kind"] == CLASS_MEAN:
                document["class_mean"] = change
            else:
                document["by_class"][row["class"]] = change
        return document

    def terms_by_video(self) -> list[ScoreTerms]:
        """Each run's sums, the baseline's first."""
        runs = []
        for parts in self.parts.values():
            names, terms = units.by_sequence(parts)
            runs.append(terms.grouped(self.videos.numbers(names["sequence"].to_list()), len(self.videos)))
        return runs

    def _changes_of(self, tracker: str, before: ScoreTerms, after: ScoreTerms) -> list[dict[str, Any]]:
        old, new = self.overall[self.baseline], self.overall[tracker]
        videos, differing = len(self.videos), significance.differing(before, after).tolist()
        ends = significance.interval(before, after) if videos >= significance.FEWEST_TO_TELL else None
        rows = []
        for at, field in enumerate(SCORES):
            # The resamples vary only by the videos in which the runs differ.
            too_few = 0 < differing[at] < significance.FEWEST_TO_TELL
            low, high = (None, None) if ends is None or too_few else ends[:, at].tolist()
            causes = _detection_and_association(old, new) if field == "HOTA" else {}
            rows.append(
                {"baseline": self.baseline, "tracker": tracker, "field": field}
                | {"before": old[field], "after": new[field], "delta": new[field] - old[field]}
                | {"low": low, "high": high, "p": None, "p_uncorrected": None, "videos": videos}
                | {name: causes.get(name) for name in ("detection", "association")}
                | {"pooled": self.pooled, "videos_differing": differing[at]}
            )
        return rows

    def _split(self, by: Callable[[Sequence[AnalysedPart]], tuple[pl.DataFrame, ScoreTerms]]) -> pl.DataFrame:
        baseline = by(self.parts[self.baseline])

        def shares(parts: Sequence[AnalysedPart]) -> pl.DataFrame:
            names, before, after = units.aligned(baseline, by(parts))
            return units.with_scores(names, changes(before, after)).sort("HOTA", maintain_order=True)

        return self._each_rival(shares)

    def _each_rival(self, table: Callable[[Sequence[AnalysedPart]], pl.DataFrame]) -> pl.DataFrame:
        return pl.concat(
            [table(self.parts[name]).select(pl.lit(name).alias("tracker"), pl.all()) for name in self.rivals]
        )

    def _switch_counts(self, tracker: str) -> dict[str, int]:
        changed = self.switches.filter(tracker=tracker)["change"]
        return {change: int((changed == change).sum()) for change in CHANGES}

    def _verdict(self, tracker: str) -> str:
        hota = self.changes.filter(tracker=tracker, field="HOTA").row(0, named=True)
        old, new = self.overall[self.baseline], self.overall[tracker]
        shapes = self.parts[tracker][0].nouns.many
        sentences = [
            verdict.on_hota(hota, self.pooled),
            *verdict.on_classes(self.classes[tracker].filter(field="HOTA"), hota["delta"]),
            *verdict.on_noise(hota, self.videos, len(self.rivals), self.pooled),
            *verdict.on_warnings(self.result.warnings, self.baseline, tracker),
            *verdict.on_switches(self._switch_counts(tracker), old, new, shapes),
            *verdict.on_shapes(self.same_boxes[tracker], old, new, shapes),
        ]
        return " ".join(sentences)


def _detection_and_association(old: Result, new: Result) -> dict[str, float]:
    """Exact, because at each alpha HOTA squared is DetA x AssA."""
    a, b = old.curves, new.curves

    def part(moving: str, held: str) -> float:
        return float(
            quotient((b[moving] - a[moving]) * (a[held] + b[held]) / 2, a["HOTA"] + b["HOTA"]).mean()
        )

    return {"detection": part("DetA", "AssA"), "association": part("AssA", "DetA")}
