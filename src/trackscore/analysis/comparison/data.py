"""The tables that set each tracker against the first, each made when it is first asked for."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any, Self

import polars as pl

from trackscore.analysis.causes.shares import cause_shares
from trackscore.analysis.comparison import significance, verdict
from trackscore.analysis.comparison.class_changes import class_changes, difference
from trackscore.analysis.comparison.field_counts import FieldCounts
from trackscore.analysis.comparison.field_verdict import on_fields
from trackscore.analysis.comparison.slice_changes import slice_changes
from trackscore.analysis.comparison.switches import CHANGES, changed_switches
from trackscore.analysis.comparison.video_groups import VideoGroups
from trackscore.analysis.shared import tables, units
from trackscore.analysis.shared.request import AnalysedPart, AnalysisRequest, part_holding, parts_of
from trackscore.analysis.shared.score_terms import SCORES, ScoreTerms, changes, quotient
from trackscore.analysis.slices.bins import requested
from trackscore.analysis.slices.conditions import Conditions
from trackscore.errors import InputError
from trackscore.evaluation.scoring import Evaluation, Run
from trackscore.formats.tables.sequence_table import GROUP, SequenceTable, read_sequence_table
from trackscore.metrics.catalogue import fields_named, with_analysed
from trackscore.metrics.family import Family
from trackscore.protocols.options import values
from trackscore.protocols.options.general import METRICS
from trackscore.result import CLASS_MEAN, POOLED, SCHEMA, Result, headline_rows, overall
from trackscore.wording import listed, storable

_OF_ONE_SEQUENCE = "Frames"


def compared(evaluation: Evaluation, window: Any, groups: Any, fields: Any, by: Any) -> "ComparisonData":
    conditions = () if by is None else (by,) if isinstance(by, str) else tuple(map(str, by))
    request = AnalysisRequest.of(window=window, abridged=not conditions)
    evaluation = on_common_sequences(evaluation)
    families = evaluation.plan.with_values(metrics=with_analysed(evaluation.plan[METRICS])).families
    tested = _fields_to_test(fields, families, evaluation.plan.benchmark.headline)
    table = None if groups is None else read_sequence_table(groups)
    # A table may be given only for its conditions.
    only_conditions = (
        conditions and table and (GROUP not in table.columns or evaluation.plan.identities.joins_videos)
    )
    videos = VideoGroups.of(evaluation, None if only_conditions else table)
    comparison = ComparisonData(request.run(evaluation), videos, tested)
    return comparison.sliced_by(conditions, table) if conditions else comparison


def _fields_to_test(given: Any, families: Sequence[Family[Any]], headline: Sequence[str]) -> list[str]:
    """An empty list stands for HOTA, MOTA and IDF1, with a verdict on HOTA."""
    if not given:
        # Where a score takes a survey of all sequences, it is what the benchmark ranks by.
        leading = [name + each.suffix for each in families if each.survey() for name in each.headline[:1]]
        computed = {field.name for each in families for field in each.fields}
        leading = leading or [name for name in headline[:1] if name in computed]
        return [*leading, *SCORES] if leading else []
    names = values.parsed("--fields", values.names, given)
    if any(name.lower() == _OF_ONE_SEQUENCE.lower() for name in names):
        raise InputError(f"--fields: {_OF_ONE_SEQUENCE} is given only for single sequences. Leave it out.")
    return [field.name for field in fields_named(names, families) if field.name != _OF_ONE_SEQUENCE]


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

    def __init__(self, run: Run, videos: VideoGroups, fields: Sequence[str] = ()) -> None:
        self.result: Result = run.result
        self.parts = {tracker: parts_of(run, tracker) for tracker in run.counts}
        self.overall = {tracker: overall(part) for tracker, part in self.result.trackers.items()}
        self.baseline, *self.rivals = self.parts
        self.videos = videos
        self.pooled = any(row.class_kind == POOLED for row in headline_rows(self.result))
        self._run = run
        self.fields = [name for name in fields if name in self.overall[self.baseline].fields] or list(SCORES)
        self.fields_were_chosen = bool(fields)
        self.slices = pl.DataFrame()

    def sliced_by(self, conditions: Sequence[str], sequences: SequenceTable | None) -> Self:
        """At once, so that a condition which the data lacks is refused at once."""
        of_run = {tracker: Conditions(parts, sequences) for tracker, parts in self.parts.items()}
        old = of_run[self.baseline]
        self.slices = pl.concat(
            slice_changes(old, of_run[tracker], name, edges).select(
                pl.lit(tracker).alias("tracker"), pl.all()
            )
            for tracker in self.rivals
            for name, edges in requested(conditions, old.names).items()
        )
        return self

    @cached_property
    def changes(self) -> pl.DataFrame:
        """Of the fields asked for."""
        tables = [self._score_changes]
        for family in self._run.plan.families:
            names = [
                each.name
                for each in family.reported()
                if each.name in self.fields and each.name not in SCORES
            ]
            if names:
                tables.append(self._tested(names, self._counts_by_video(family, names)))
        table = pl.concat(tables)
        return pl.concat(
            table.filter(tracker=tracker, field=name) for tracker in self.rivals for name in self.fields
        )

    @cached_property
    def causes(self) -> pl.DataFrame:
        def shares(parts: Sequence[AnalysedPart], name: str) -> pl.DataFrame:
            return cause_shares([part.fixed for part in parts]).select(
                "field", "cause", pl.col("share").alias(name)
            )

        before = shares(self.parts[self.baseline], "before")
        table = self._each_rival(
            lambda parts: before.join(shares(parts, "after"), on=["field", "cause"], maintain_order="left")
        )
        return table.with_columns(delta=pl.col("after") - pl.col("before"))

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
        fields = list(dict.fromkeys((*SCORES, *self.fields)))
        changed = {name: class_changes(scores[self.baseline], scores[name], fields) for name in self.rivals}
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
            tracker, field = row["tracker"], row["field"]
            row = {key: value for key, value in row.items() if value is not None}
            row["interval"] = None if low is None else [low, high]
            # Only these three split exactly.
            if field in SCORES:
                row["by_sequence"] = dict(
                    self.sequences.filter(tracker=tracker).select("sequence", field).rows()
                )
                row["causes"] = (
                    self.causes.filter(tracker=tracker, field=field).drop("tracker", "field").to_dicts()
                )
            comparisons.append(row | self._class_document(tracker, field))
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
        slices = {"slices": self.slices.to_dicts()} if self.slices.width else {}
        return head | {"videos": videos, "comparisons": comparisons, "trackers": trackers} | slices

    def _class_document(self, tracker: str, field: str) -> dict[str, Any]:
        document: dict[str, Any] = {"by_class": {}, "class_mean": None}
        for row in self.classes[tracker].filter(field=field).to_dicts():
            moved = {key: row[key] for key in ("before", "after", "delta")}
            if row["class_kind"] == CLASS_MEAN:
                document["class_mean"] = moved
            else:
                document["by_class"][row["class"]] = moved
        return document

    def terms_by_video(self) -> list[ScoreTerms]:
        """Each run's sums, the baseline's first."""
        runs = []
        for parts in self.parts.values():
            names, terms = units.by_sequence(parts)
            runs.append(terms.grouped(self.videos.numbers(names["sequence"].to_list()), len(self.videos)))
        return runs

    def _counts_by_video(self, family: Family[Any], fields: list[str]) -> list[FieldCounts]:
        averaged = family.averages_classes and bool(self._run.plan.benchmark.categories) and self.pooled
        return [
            FieldCounts.of(family, fields, counts, self.videos.numbers(list(map(storable, counts))), averaged)
            for counts in self._run.counts.values()
        ]

    @cached_property
    def _score_changes(self) -> pl.DataFrame:
        return self._tested(SCORES, self.terms_by_video())

    def _tested(self, fields: Sequence[str], runs: Sequence[significance.ByVideo]) -> pl.DataFrame:
        baseline, *rivals = runs
        rows = [
            row
            for tracker, run in zip(self.rivals, rivals, strict=True)
            for row in self._changes_of(tracker, fields, baseline, run)
        ]
        numbers = ("before", "after", "delta", "low", "high", "detection", "association")
        table = pl.DataFrame(rows, schema_overrides=dict.fromkeys(numbers, pl.Float64))
        tested = asdict(significance.permutation_test(baseline, rivals))
        return table.with_columns(
            pl.when(pl.col("delta").is_not_null()).then(pl.Series(each.ravel())).alias(name)
            for name, each in tested.items()
        ).fill_nan(None)

    def _changes_of(
        self, tracker: str, fields: Sequence[str], before: significance.ByVideo, after: significance.ByVideo
    ) -> list[dict[str, Any]]:
        old, new = self.overall[self.baseline], self.overall[tracker]
        videos, differing = len(self.videos), before.differing(after).tolist()
        ends = significance.interval(before, after) if videos >= significance.FEWEST_TO_TELL else None
        rows = []
        for at, field in enumerate(fields):
            # The resamples vary only by the videos in which the runs differ.
            too_few = 0 < differing[at] < significance.FEWEST_TO_TELL
            low, high = (None, None) if ends is None or too_few else ends[:, at].tolist()
            parts = _detection_and_association(old, new) if field == "HOTA" else {}
            rows.append(
                {"baseline": self.baseline, "tracker": tracker, "field": field}
                | {"before": old[field], "after": new[field], "delta": difference(old[field], new[field])}
                | {"low": low, "high": high, "p": None, "p_uncorrected": None, "videos": videos}
                | {name: parts.get(name) for name in ("detection", "association")}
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
        hota = self._score_changes.filter(tracker=tracker, field="HOTA").row(0, named=True)
        old, new = self.overall[self.baseline], self.overall[tracker]
        shapes = self.parts[tracker][0].nouns.many
        on_hota = []
        if "HOTA" in self.fields:
            causes = self.causes.filter(tracker=tracker, field="HOTA")
            on_hota = [
                verdict.on_hota(hota, self.pooled),
                *verdict.on_causes(causes, self.parts[tracker][0].nouns),
                *verdict.on_classes(self.classes[tracker].filter(field="HOTA"), hota["delta"]),
                *verdict.on_noise(hota, self.videos, len(self.rivals), self.pooled),
            ]
        others = self.changes.filter(pl.col("field") != "HOTA", tracker=tracker).to_dicts()
        on_others = on_fields(others, self.result) if self.fields_were_chosen and others else []
        sentences = on_hota + on_others if self.fields[0] == "HOTA" else on_others + on_hota
        sentences += verdict.on_warnings(self.result.warnings, self.baseline, tracker)
        if "HOTA" in self.fields or "IDSW" in self.fields:
            sentences += verdict.on_switches(self._switch_counts(tracker), old, new, shapes)
        if "HOTA" in self.fields:
            sentences += verdict.on_shapes(self.same_boxes[tracker], old, new, shapes)
        return " ".join(sentences)


def _detection_and_association(old: Result, new: Result) -> dict[str, float]:
    """Exact, because at each alpha HOTA squared is DetA x AssA."""
    a, b = old.curves, new.curves

    def part(moving: str, held: str) -> float:
        return float(
            quotient((b[moving] - a[moving]) * (a[held] + b[held]) / 2, a["HOTA"] + b["HOTA"]).mean()
        )

    return {"detection": part("DetA", "AssA"), "association": part("AssA", "DetA")}
