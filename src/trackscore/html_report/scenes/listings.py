"""A sequence's tables as finished text. Each row also says where in the player it leads."""

from typing import Any

import polars as pl

from trackscore.analysis.comparison.data import ComparisonData
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.shared.tables import PLACE, video_of
from trackscore.html_report.budget import short_name
from trackscore.html_report.clock import Clock
from trackscore.render.layout.data_frames import frame_grid
from trackscore.wording import exact

_TITLES = {"previous": "Was", "pred": "Track", "matches": "Frames", "score": "Score %"}
_HIDDEN = "^_.*$"


def listed_tables(
    explanation: ExplanationData, comparison: ComparisonData | None, tracker: str
) -> dict[str, Any]:
    """By title: a caption, and the rows of all sequences, most telling first.

    A row leads to `_frame` in `_video`. Where `_order` is given, the rows that are kept are shown by it.
    """
    threshold, covers = exact(explanation.threshold), _leading_to(explanation.timeline, "first")
    lead = ("_video", "_frame")
    meetings = covers.group_by(*PLACE, "gt", "pred").agg(pl.col(lead).first())
    lives = covers.group_by(*PLACE, "gt").agg(pl.col(lead).first(), _last_video=pl.col("_video").last())

    def at_first_meeting(pairs: pl.DataFrame) -> pl.DataFrame:
        pairs = pairs.join(meetings, on=[*PLACE, "gt", "pred"], how="left", maintain_order="left")
        pairs = pairs.join(lives, on=[*PLACE, "gt"], maintain_order="left", suffix="_entered")
        return pairs.with_columns(pl.coalesce(name, f"{name}_entered") for name in lead)

    objects = explanation.tracks.join(lives, on=[*PLACE, "gt"], maintain_order="left")
    span = [pl.col("first", "last")]
    if video_of(covers):
        ends = {"from": ("_video", "first"), "to": ("_last_video", "last")}
        span = [pl.concat_str(*columns, separator=" ").alias(end) for end, columns in ends.items()]
    tables = {
        "Events": (
            f"CLEAR at {threshold}. Misses and false positives in consecutive frames share a row.",
            _events(explanation),
        ),
        "To check": (
            "For proofreading: object by object, each switch and each run of misses.",
            _checklist(explanation),
        ),
        "Objects": (
            f"CLEAR at {threshold}, worst first. HOTA lost is the object's part of 100 - HOTA over all sequences.",
            objects.select(*PLACE, "gt", *span, "misses", "switches", "HOTA_lost", *lead),
        ),
        "Pairing": (
            f"Identity at {threshold}: the frames in which each pair could match, and the pairs that IDF1 counts.",
            at_first_meeting(explanation.pairing.sort("matches", descending=True, maintain_order=True)),
        ),
        "Associations": (
            f"HOTA at alpha {exact(explanation.alpha)}. The score is TPA / (TPA + FNA + FPA).",
            at_first_meeting(explanation.associations.sort("TPA", descending=True, maintain_order=True)),
        ),
    }
    if comparison and tracker != comparison.baseline:
        changed = comparison.switches.filter(pl.col("change") != "kept", tracker=tracker)
        tables["Changes"] = (
            f"Switches that changed since {short_name(comparison.baseline)}. Fixed and untracked ones use its ids. "
            "Untracked: this tracker does not track the object there. Newly-tracked: the baseline does not.",
            _leading_to(
                changed.select(*PLACE, *video_of(changed), "frame", "change", "gt", "previous", "pred"),
                "frame",
            ),
        )
    return tables


def listing(title: str, caption: str, table: pl.DataFrame, clock: Clock, most: int) -> dict[str, Any]:
    kept = table.head(most)
    if "_order" in kept.columns:
        kept = kept.sort("_order", maintain_order=True)
    if kept.height < table.height:
        caption += f" To bound the file's size, only {kept.height:,} of {table.height:,} rows are kept."
    columns = [
        {
            "title": column.title,
            "numeric": column.numeric,
            "cells": [short_name(cell.text) for cell in column.cells],
        }
        for column in frame_grid(kept.select(pl.exclude(_HIDDEN)), _TITLES)
    ]
    kinds = table["kind"].value_counts().rows() if "kind" in table.columns else []
    return {
        "title": title,
        "caption": caption,
        "columns": columns,
        "kinds": dict(sorted(kinds)),
        "position": clock.positions_in(kept, "_frame", "_video"),
    }


def _leading_to(table: pl.DataFrame, frame: str) -> pl.DataFrame:
    return table.with_columns(_video=pl.col("video") if video_of(table) else pl.lit(""), _frame=frame)


def _checklist(explanation: ExplanationData) -> pl.DataFrame:
    """Switches first, then the longest misses, and of equals one for each object in turn."""
    table = explanation.checklist
    table = table.select(*PLACE, "gt", *video_of(table), "first", "last", "kind", "previous", "pred")
    turn = pl.int_range(pl.len()).over(*PLACE, "gt", "kind")
    table = _leading_to(table, "first").with_row_index("_order")
    return table.sort(pl.col("kind") != "switch", pl.col("first") - pl.col("last"), turn, maintain_order=True)


def _events(explanation: ExplanationData) -> pl.DataFrame:
    """Switches first, then the longest runs of each kind in turn."""
    runs = explanation.event_runs(explanation.events)
    place = [*PLACE, *video_of(runs)]
    rank = pl.col("length").rank("ordinal", descending=True).over(*PLACE, "kind")
    runs = runs.sort(pl.col("kind") != "switch", rank, maintain_order=True)
    return _leading_to(
        runs.select(*place, "first", "last", "kind", "gt", "previous", "pred", _order="start"), "first"
    )
