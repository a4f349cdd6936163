"""The tables that explain one tracker's score, each made when it is first asked for."""

import re
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.causes.shares import cause_shares, pooled_scores
from trackscore.analysis.error_kinds import tables as kind_tables
from trackscore.analysis.error_kinds.kinds import ErrorKinds
from trackscore.analysis.error_kinds.wrong_class import other_classes
from trackscore.analysis.explanation.matches import matches
from trackscore.analysis.explanation.nodes import can_compare_nodes, node_errors
from trackscore.analysis.shared import tables, units
from trackscore.analysis.shared.request import (
    AnalysedPart,
    AnalysisRequest,
    part_holding,
    parts_of,
    refuse_unknown_class,
)
from trackscore.analysis.shared.tables import PLACE
from trackscore.analysis.slices.bins import Bins
from trackscore.analysis.slices.conditions import Conditions
from trackscore.analysis.slices.notable import Concentration, GapEffect, notable_conditions
from trackscore.analysis.slices.sliced import Sliced
from trackscore.errors import InputError
from trackscore.evaluation.scoring import Evaluation, Run
from trackscore.formats.tables.sequence_table import SequenceTable, read_sequence_table
from trackscore.result import POOLED, SCHEMA, Result, all_rows, overall
from trackscore.wording import listed

# A warning's sentence that would send the user to where they are.
_ADVICE_TO_EXPLAIN = re.compile(r"(?<=\.) [^.]* trackscore explain\.")
_DETECTION = {
    "TP": "Det_TP",
    "FP": "Det_FP",
    "FN": "Det_FN",
    "precision": "Det_Precision",
    "recall": "Det_Recall",
}


def explain_tracker(
    evaluation: Evaluation, request: AnalysisRequest, label: str | None = None, groups: Any = None
) -> "ExplanationData":
    if len(evaluation.trackers) > 1:
        raise InputError(f"This shows one tracker at a time, but got {listed(evaluation.trackers)}.")
    sequences = None if groups is None else read_sequence_table(groups)
    explanation = ExplanationData(
        request.run(evaluation), next(iter(evaluation.trackers)), request.alpha, label, sequences
    )
    warnings = [
        replace(each, message=_ADVICE_TO_EXPLAIN.sub("", each.message))
        for each in explanation.result.warnings
    ]
    explanation.result = replace(explanation.result, warnings=warnings)
    return explanation


class ExplanationData:
    """What renderers are handed. `Explanation` is the part of it that users see, and describes the tables."""

    def __init__(
        self,
        run: Run,
        tracker: str,
        alpha: float,
        label: str | None = None,
        sequences: SequenceTable | None = None,
    ) -> None:
        self.result: Result = run.result.select(tracker=tracker)
        self._all_parts = parts_of(run, tracker)
        self.parts = [part for part in self._all_parts if label in (None, part.label)]
        if label is not None:
            refuse_unknown_class(label, self._all_parts)
            self.result = self.result.select(
                label=label, class_kind="class" if len(self.result.classes) > 1 else None
            )
        self.alpha, self.threshold = round(alpha, 12), run.plan.threshold
        self.tracker, self.nouns = tracker, self.parts[0].nouns
        self.conditions = Conditions(self.parts, sequences)

    @cached_property
    def causes(self) -> pl.DataFrame:
        return cause_shares([part.fixed for part in self.parts])

    @cached_property
    def error_types(self) -> pl.DataFrame:
        return kind_tables.error_types(self.kinds)

    @cached_property
    def confusion(self) -> pl.DataFrame:
        return kind_tables.confusion(self.kinds, self._all_parts)

    @cached_property
    def swaps(self) -> pl.DataFrame:
        return kind_tables.swaps(self.kinds)

    @cached_property
    def matches(self) -> pl.DataFrame:
        return matches(self.kinds)

    @cached_property
    def nodes(self) -> pl.DataFrame:
        return node_errors(self.parts)

    def sliced(self, name: str, edges: Any = None) -> Sliced:
        condition = self.conditions.named(name)
        return Sliced(self.parts, condition, Bins.of([condition], edges))

    @cached_property
    def notable(self) -> dict[str, Concentration | GapEffect]:
        """For each sort of error, the condition that it most plainly depends on, if any."""
        return notable_conditions([self.sliced(name) for name in self.conditions.worth_searching])

    @cached_property
    def shared_tracks(self) -> int:
        """How many tracks cover more than one object, counting near pairs."""
        count = 0
        for part in self.parts:
            rows = np.flatnonzero(~part.facts.seen.missed)
            tracks, objects = (
                part.details.pred.track[part.facts.seen.of_gt[rows]],
                part.details.gt.track[rows],
            )
            one_object = np.zeros(len(part.details.pred.names), dtype=np.int32)
            one_object[tracks] = objects
            count += len(np.unique(tracks[one_object[tracks] != objects]))
        return count

    @cached_property
    def detection(self) -> pl.DataFrame:
        fields = {
            (row.sequence, row.label): row.fields for row in all_rows(self.result) if row.class_kind != POOLED
        }
        columns = _DETECTION | {name: name for name in ("IDTP", "IDFP", "IDFN", "IDP", "IDR")}
        return tables.gathered(
            self.parts,
            lambda part: {name: [fields[part.sequence, part.label][of]] for name, of in columns.items()},
        )

    @cached_property
    def pairing(self) -> pl.DataFrame:
        return tables.pairing(self.parts)

    @cached_property
    def associations(self) -> pl.DataFrame:
        return tables.associations(self.parts)

    @cached_property
    def events(self) -> pl.DataFrame:
        return tables.events(self.gt_rows, self.pred_rows)

    @cached_property
    def timeline(self) -> pl.DataFrame:
        return tables.object_timeline(self.gt_rows)

    @cached_property
    def track_timeline(self) -> pl.DataFrame:
        return tables.track_timeline(self.pred_rows)

    @cached_property
    def checklist(self) -> pl.DataFrame:
        return tables.checklist(self.timeline)

    @cached_property
    def tracks(self) -> pl.DataFrame:
        counted = self.gt_rows.group_by(*PLACE, "gt", maintain_order=True).agg(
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
        names, terms = units.by_window(self.parts)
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
        rows = []
        for repair in self.parts[0].repairs:
            scores = pooled_scores([part.repairs[repair] for part in self.parts])
            gains = {f"{name}_gain": score - self.overall[name] for name, score in scores.items()}
            rows.append({"repair": repair} | scores | gains)
        return pl.DataFrame(rows)

    def pair(self, gt: Any, pred: Any, *, sequence: str | None = None, label: Any = None) -> pl.DataFrame:
        gt, pred = str(gt), str(pred)
        part = self.parts.index(part_holding(self.parts, gt, pred, sequence, label))
        when = ["step", *tables.video_of(self.gt_rows), "frame"]
        of_object = self.gt_rows.filter(part=part, gt=gt).select(*when, gt_matched_to="hota", has_gt=True)
        of_track = self.pred_rows.filter(part=part, pred=pred).select(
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

    def document(
        self, narrow: Callable[[pl.DataFrame], pl.DataFrame] = lambda table: table
    ) -> dict[str, Any]:
        """For JSON. `narrow` chooses the rows of the long tables."""
        sequences = {
            (row["sequence"], row["class"]): {
                "sequence": row.pop("sequence"),
                "class": row.pop("class"),
                "detection": row,
            }
            for row in self.detection.to_dicts()
        }
        for name in ("pairing", "associations", "events", "tracks"):
            table = narrow(getattr(self, name))
            groups = table.partition_by(*PLACE, as_dict=True, include_key=False)
            for place, entry in sequences.items():
                entry[name] = groups[place].to_dicts() if place in groups else []
        return {
            "schema": SCHEMA,
            "signature": self.result.signature,
            "warnings": [asdict(warning) for warning in self.result.warnings],
            "tracker": self.tracker,
            "alpha": self.alpha,
            "fields": self.overall.fields,
            "causes": self.causes.to_dicts(),
            "error_types": self.error_types.to_dicts(),
            "confusion": self.confusion.to_dicts(),
            "swaps": narrow(self.swaps).to_dicts(),
            **({"nodes": self.nodes.to_dicts()} if can_compare_nodes(self.parts) else {}),
            "repairs": self.repairs.to_dicts(),
            "sequences": list(sequences.values()),
        }

    @cached_property
    def overall(self) -> Result:
        return overall(self.result)

    @cached_property
    def gt_rows(self) -> pl.DataFrame:
        return tables.side_rows(self.parts, "gt")

    @cached_property
    def pred_rows(self) -> pl.DataFrame:
        return tables.side_rows(self.parts, "pred")

    def event_runs(self, events: pl.DataFrame) -> pl.DataFrame:
        """Some or all of `.events`, with those that are alike and consecutive as one row."""
        return tables.event_runs(events, self.gt_rows, self.pred_rows)

    @cached_property
    def kinds(self) -> dict[AnalysedPart, ErrorKinds]:
        # A class is confused with the others even when it alone is shown.
        others = dict(zip(self._all_parts, other_classes(self._all_parts, self.threshold), strict=True))
        return {part: ErrorKinds.of(part, others[part]) for part in self.parts}

    @property
    def lost_beside_objects(self) -> float:
        """The part of 1 - HOTA that is due to what HOTA counts as false positives, and so to no object."""
        return float(self._object_losses.filter(pl.col("gt").is_null())["HOTA_lost"].sum())

    @cached_property
    def _object_losses(self) -> pl.DataFrame:
        names, terms = units.by_object(self.parts)
        return units.with_scores(names, terms.losses(), "_lost")


def _worst_first(table: pl.DataFrame) -> pl.DataFrame:
    return table.cast({pl.UInt32: pl.Int64}).sort("HOTA_lost", descending=True, maintain_order=True)
