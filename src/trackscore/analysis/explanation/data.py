"""`explain`: why one tracker's score is what it is."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.shared import tables, units
from trackscore.analysis.shared.repairs import REPAIRS
from trackscore.analysis.shared.request import AnalysedPart, AnalysisRequest, parts_of
from trackscore.analysis.shared.score_terms import SCORES
from trackscore.analysis.shared.tables import PLACE
from trackscore.errors import ChoiceError, InputError, raise_warnings
from trackscore.evaluation.scoring import Evaluation, Run, ground_truth
from trackscore.forks import BuiltOnPolars
from trackscore.metrics.catalogue import DEFAULT_METRICS, families_named
from trackscore.metrics.family import total
from trackscore.result import POOLED, SCHEMA, Result
from trackscore.wording import listed, quoted

_DETECTION = {
    "TP": "Det_TP",
    "FP": "Det_FP",
    "FN": "Det_FN",
    "precision": "Det_Precision",
    "recall": "Det_Recall",
}


def explain(
    gt: Any, pred: Any, *, alpha: float = 0.5, window: int | None = None, **options: Any
) -> "Explanation":
    """Explain one tracker's score. It takes the inputs and options of `evaluate`.

    `alpha` is the threshold of the association table, and `window` the number of frames in each of `.windows`.

    >>> from trackscore import Tracks
    >>> gt = Tracks(frame=[1, 2], id=["ann", "ann"], xywh=[[0, 0, 10, 10]] * 2)
    >>> pred = Tracks(frame=[1, 2], id=[7, 8], xywh=[[0, 0, 10, 10]] * 2)
    >>> explain(gt, pred).events.select("frame", "kind", "gt", "pred", "previous").rows()
    [(2, 'switch', 'ann', '8', '7')]
    """
    request = AnalysisRequest.of(alpha, window, repairs=True)
    explanation = explain_tracker(Evaluation.of(ground_truth(gt, **options), [pred]), request)
    raise_warnings(explanation.warnings)
    return explanation


def explain_tracker(
    evaluation: Evaluation, request: AnalysisRequest, label: str | None = None
) -> "Explanation":
    if len(evaluation.trackers) > 1:
        raise InputError(f"This shows one tracker at a time, but got {listed(evaluation.trackers)}.")
    return Explanation(request.run(evaluation), next(iter(evaluation.trackers)), request.alpha, label)


class Explanation(BuiltOnPolars):
    """Polars tables that add up to the scores in `.result`. `gt` is an object's id and `pred` a track's, as text."""

    def __init__(self, run: Run, tracker: str, alpha: float, label: str | None = None) -> None:
        self.result: Result = run.result.select(tracker=tracker)
        self._parts = [part for part in parts_of(run, tracker) if label in (None, part.label)]
        if label is not None:
            if not self._parts:
                classes = dict.fromkeys(part.label for part in parts_of(run, tracker))
                raise ChoiceError(f"--class: there is no {quoted(label)}; there are {listed(classes)}.")
            self.result = self.result.select(
                label=label, class_kind="class" if len(self.result.classes) > 1 else None
            )
        self.signature, self.warnings = self.result.signature, self.result.warnings
        self.alpha, self.threshold = round(alpha, 12), run.plan.threshold
        self._tracker, self._nouns = tracker, self._parts[0].nouns

    @cached_property
    def detection(self) -> pl.DataFrame:
        """Precision and recall of the boxes alone, beside those of their identities."""
        fields = {
            (row.sequence, row.label): row.fields for row in self.result._rows if row.class_kind != POOLED
        }
        columns = _DETECTION | {name: name for name in ("IDTP", "IDFP", "IDFN", "IDP", "IDR")}
        return tables.gathered(
            self._parts,
            lambda part: {name: [fields[part.sequence, part.label][of]] for name, of in columns.items()},
        )

    @cached_property
    def pairing(self) -> pl.DataFrame:
        """In how many frames each object and track reach the threshold, and the pairs that Identity chose."""
        return tables.pairing(self._parts)

    @cached_property
    def associations(self) -> pl.DataFrame:
        """HOTA's TPA, FNA, FPA and association score for each pair that is matched at `.alpha`."""
        return tables.associations(self._parts)

    @cached_property
    def events(self) -> pl.DataFrame:
        """CLEAR's misses, false positives, switches (with the `previous` track) and fragments."""
        return tables.events(self._gt, self._pred)

    @cached_property
    def timeline(self) -> pl.DataFrame:
        """By object: runs of frames, with the track that covers it under CLEAR, or null where it is missed."""
        return tables.object_timeline(self._gt)

    @cached_property
    def track_timeline(self) -> pl.DataFrame:
        """By track: runs of frames whose `state` under Identity is right-id, wrong-id or unmatched."""
        return tables.track_timeline(self._pred)

    @cached_property
    def checklist(self) -> pl.DataFrame:
        """For proofreading: object by object, the frame of each switch and each run of misses."""
        return tables.checklist(self.timeline)

    @cached_property
    def tracks(self) -> pl.DataFrame:
        """A row for each object, worst first. `HOTA_lost` and its kin are its parts of 1 - score."""
        counted = self._gt.group_by(*PLACE, "gt", maintain_order=True).agg(
            first=pl.col("frame").first(),
            last=pl.col("frame").last(),
            boxes=pl.len(),
            misses=pl.col("clear").null_count(),
            switches=pl.col("previous").count(),
            fragments=pl.col("resumed").sum(),
            tracks=pl.col("clear").drop_nulls().n_unique(),
            IDTP=pl.col("right").sum(),
        )
        chosen = self.pairing.filter("chosen").select(*PLACE, "gt", chosen="pred")
        table = counted.join(chosen, on=[*PLACE, "gt"], how="left", maintain_order="left")
        table = table.join(self._object_losses, on=[*PLACE, "gt"], maintain_order="left")
        return _worst_first(table)

    @cached_property
    def windows(self) -> pl.DataFrame:
        """A row for each range of frames, worst first, with its events and its parts of 1 - score."""
        names, terms = units.by_window(self._parts)
        table = units.with_scores(names, terms.losses(), "_lost")
        place = [*PLACE, *tables.video_of(names)]
        placed = self.events.join_asof(
            names, left_on="frame", right_on="first", by=place, check_sortedness=False
        )
        counts = {"misses": "miss", "false_positives": "false-positive", "switches": "switch"}
        counted = placed.group_by(*place, "first").agg(
            **{n: (pl.col("kind") == kind).sum() for n, kind in counts.items()}
        )
        table = table.join(counted, on=[*place, "first"], how="left", maintain_order="left").fill_null(0)
        return _worst_first(table.select(*names.columns, *counts, pl.col("^.*_lost$")))

    @cached_property
    def repairs(self) -> pl.DataFrame:
        """The scores after one repair at a time, and the gains. These do not add up, and may be negative."""
        rows = []
        for repair in REPAIRS:
            fields: dict[str, Any] = {}
            for family in families_named(DEFAULT_METRICS, self.threshold):
                fields |= family.derive(total(part.repairs[repair][family.name] for part in self._parts))
            scores = {name: sum(np.ravel(fields[name]).tolist()) / np.size(fields[name]) for name in SCORES}
            gains = {f"{name}_gain": score - self._overall[name] for name, score in scores.items()}
            rows.append({"repair": repair} | scores | gains)
        return pl.DataFrame(rows)

    def pair(self, gt: Any, pred: Any, *, sequence: str | None = None, label: Any = None) -> pl.DataFrame:
        """Frame by frame, how one object and one track earn their TPA, FNA and FPA at `.alpha`."""
        gt, pred = str(gt), str(pred)
        part = self._parts.index(part_holding(self._parts, gt, pred, sequence, label))
        when = ["step", *tables.video_of(self._gt), "frame"]
        of_object = self._gt.filter(part=part, gt=gt).select(*when, gt_matched_to="hota", has_gt=True)
        of_track = self._pred.filter(part=part, pred=pred).select(
            *when, pred_matched_to="hota", has_pred=True
        )
        together = pl.col("gt_matched_to").eq_missing(pred)
        frames = of_object.join(of_track, on=when, how="full", coalesce=True).sort("step")
        return frames.select(
            *when[1:],
            "gt_matched_to",
            "pred_matched_to",
            TPA=together,
            FNA=pl.col("has_gt").is_not_null() & ~together,
            FPA=pl.col("has_pred").is_not_null() & ~together,
        )

    def to_json(self) -> str:
        return json.dumps(self._document({}), allow_nan=False)

    def __repr__(self) -> str:
        from trackscore.render.explanation.sections import explanation_text

        return explanation_text(self)

    def _repr_html_(self) -> str:
        from trackscore.render.explanation.sections import explanation_html

        return explanation_html(self)

    def _document(self, narrowed: dict[str, pl.DataFrame]) -> dict[str, Any]:
        """`narrowed` stands in for some of the tables."""
        sequences = {
            (row["sequence"], row["class"]): {
                "sequence": row.pop("sequence"),
                "class": row.pop("class"),
                "detection": row,
            }
            for row in self.detection.to_dicts()
        }
        for name in ("pairing", "associations", "events", "tracks"):
            table = narrowed[name] if name in narrowed else getattr(self, name)
            groups = table.partition_by(*PLACE, as_dict=True, include_key=False)
            for place, entry in sequences.items():
                entry[name] = groups[place].to_dicts() if place in groups else []
        return {
            "schema": SCHEMA,
            "signature": self.signature,
            "warnings": [asdict(warning) for warning in self.warnings],
            "tracker": self._tracker,
            "alpha": self.alpha,
            "fields": self._overall.fields,
            "repairs": self.repairs.to_dicts(),
            "sequences": list(sequences.values()),
        }

    @cached_property
    def _overall(self) -> Result:
        return overall(self.result)

    @cached_property
    def _gt(self) -> pl.DataFrame:
        return tables.boxes(self._parts, "gt")

    @cached_property
    def _pred(self) -> pl.DataFrame:
        return tables.boxes(self._parts, "pred")

    @cached_property
    def _object_losses(self) -> pl.DataFrame:
        names, terms = units.by_object(self._parts)
        return units.with_scores(names, terms.losses(), "_lost")


def overall(result: Result) -> Result:
    """One tracker's scores over all its classes."""
    return result.select(class_kind=POOLED) if len(result.classes) > 1 else result


def part_holding(
    parts: Sequence[AnalysedPart], gt: str | None, pred: str | None, sequence: str | None, label: Any
) -> AnalysedPart:
    """The one sequence and class that has this object and this track."""
    wanted = [
        f"{noun} {quoted(name)}" for noun, name in (("object", gt), ("track", pred)) if name is not None
    ]
    found = [
        part
        for part in parts
        if sequence in (None, part.sequence) and (label is None or str(label) == part.label)
        if all(
            name is None or (name in side.names and (side.track == side.names.index(name)).any())
            for name, side in ((gt, part.details.gt), (pred, part.details.pred))
        )
    ]
    if not found:
        raise ChoiceError(
            f"No sequence{f' {quoted(sequence)}' if sequence else ''} has {listed(wanted)} among its scored boxes."
        )
    if len(found) > 1:
        places = dict.fromkeys(part.sequence for part in found)
        how = "--sequences (sequence= in Python)" if len(places) > 1 else "--class (label= in Python)"
        choices = places if len(places) > 1 else [part.label for part in found]
        raise ChoiceError(f"There is {listed(wanted)} in {listed(choices)}. Choose one with {how}.")
    return found[0]


def _worst_first(table: pl.DataFrame) -> pl.DataFrame:
    return table.cast({pl.UInt32: pl.Int64}).sort("HOTA_lost", descending=True, maintain_order=True)
